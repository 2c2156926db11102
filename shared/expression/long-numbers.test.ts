import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareValues } from '../base/values';
import { parsePipeline, serialisePipeline } from '../graph/file';
import { parseJson } from '../input/formats/json-text';
import { aggregateFunction, operandOf } from '../operator/aggregate-functions';
import { SEEDED } from '../testing/arbitraries';
import { chain, resultFor, rowsSource, windowed } from '../testing/pipelines';
import { inlineEvents } from '../testing/sources';
import { BINARY } from './functions';

const ROW = {
  ts: 1,
  at: 1,
  id: '1234567890123456781',
  next: '1234567890123456782',
  seconds: '1773493159.123456789',
  list: '[1234567890123456781]',
};

function valueOf(expression, dialect = 'classic') {
  const map = { type: 'map', dialect, set: { result: expression } };
  return resultFor(chain([rowsSource([ROW]), map, { type: 'sink' }])).sinks.sink[0].record.result;
}

test.each([
  ['id == 1234567890123456781', true],
  ['id == 1234567890123456780', false],
  ['id != 1234567890123456782', true],
  ['id == 1234567890123456781.0', true],
  ['-id == -1234567890123456781', true],
  ['id == 1.2345678901234568e18', false],
  ['1000000000000000000000000 == 1e24', true],
  ['id < next && -id > -next && id <= id && !(id >= next)', true],
  ['seconds > 1773493159.123456788 && seconds < 1773493159.12345679', true],
  ['min(next, id)', ROW.id],
  ['max(id, next, 5)', ROW.next],
  ['min(id, 5)', 5],
  ['coalesce(none, 1234567890123456783)', '1234567890123456783'],
  ['id % 10', 1],
  ['id + 1', ROW.next],
  ['id + 0.5', '1234567890123456781.5'],
  ['id + next', '2469135780246913563'],
  ['next - id', 1],
  ['id * 10', '12345678901234567810'],
  ['id / 1000', '1234567890123456.781'],
  ['floor(id / 1000)', 1234567890123456],
  ['id / 3', '411522630041152260.33333333333333333333'],
  ['id / (id * 4)', 0.25],
  ['abs(-id)', ROW.id],
  ['number(id)', ROW.id],
  ['round(id, -1)', '1234567890123456780'],
  ['round(-id - 0.5)', `-${ROW.id}`],
  ['round(seconds, 3)', 1773493159.123],
  ['ceil(seconds)', 1773493160],
  ['seconds - 1773493159', 0.123456789],
  ['"u" + id', `u${ROW.id}`],
  ['id + "-" + next', `${ROW.id}-${ROW.next}`],
  ['id / 0', null],
  ['id % 0', null],
  ['id + none', null],
  ['id * 1e300', null],
  ['id * "1e999"', null],
])('%s is %j', (expression, expected) => expect(valueOf(expression)).toBe(expected));

test.each([
  ['id + 1', ROW.next],
  ['MOD(id, 10)', 1],
  ['-id', `-${ROW.id}`],
  ['id < `next`', true],
  ['GREATEST(id, `next`)', ROW.next],
  ['list[1]', ROW.id],
])('in SQL, with no types, %s is %j', (expression, expected) =>
  expect(valueOf(expression, 'sql')).toBe(expected),
);

const valueFor = (integer) => (Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer));
const long = fc
  .tuple(fc.bigInt(2n ** 53n, 10n ** 30n), fc.constantFrom(1n, -1n))
  .map(([size, sign]) => size * sign);
const small = fc.bigInt(-300n, 300n);

test('operators and order agree with BigInt', () => {
  fc.assert(
    fc.property(long, fc.oneof(long, small), small, (a, b, step) => {
      const [x, y] = [a, b].map(valueFor);
      expect(['+', '-', '*', '%'].map((sign) => BINARY[sign](x, y))).toEqual([
        ...[a + b, a - b, a * b].map(valueFor),
        b === 0n ? null : valueFor(a % b),
      ]);
      expect(Math.sign(compareValues(valueFor(a + step), x))).toBe(Math.sign(Number(step)));
    }),
    SEEDED,
  );
});

test('sum, min and max agree with BigInt when values are taken back', () => {
  const near = (middle) => small.map((step) => middle + step);
  const values = fc.array(fc.oneof(near(2n ** 53n), near(2n ** 60n), small), { minLength: 1 });
  fc.assert(
    fc.property(values, values, (kept, gone) => {
      const resultOf = (name) => {
        const fn = aggregateFunction(name, true);
        const add = (weight) => (state, each, order) =>
          fn.add(state, operandOf(name, valueFor(each)), weight, 0, order);
        return fn.result(gone.reduce(add(-1), [...gone, ...kept].reduce(add(1), fn.empty())));
      };
      const sorted = kept.toSorted((a, b) => Number(a - b));
      expect(['sum', 'min', 'max'].map(resultOf)).toEqual(
        [kept.reduce((a, b) => a + b), sorted[0], sorted.at(-1)].map(valueFor),
      );
    }),
    SEEDED,
  );
});

test('inline ids without quotes keep their digits, through a window and a save', () => {
  const rows = [2, 1, 4, 3].map((last, ts) => ({ ts, at: ts, k: 'a', id: `#123456789012345678${last}` }));
  const names = ['min', 'max', 'sum', 'avg', 'first', 'last', 'countDistinct'];
  const aggregates = names.map((fn) => ({ fn, field: 'id', as: fn }));
  const text = JSON.stringify(windowed(rows, { window: { aggregates } })).replace(/"#(\d+)"/g, '$1');
  const saved = parsePipeline(serialisePipeline(parsePipeline(text)));
  expect(resultFor(saved).sinks.out[0].record).toMatchObject({
    min: '1234567890123456781',
    max: '1234567890123456784',
    sum: '4938271560493827130',
    avg: '1234567890123456782.5',
    first: '1234567890123456782',
    last: '1234567890123456783',
    countDistinct: 4,
  });
});

test('partitions that are named by long ids are in order, beside silent ones', () => {
  const names = ['2234567890123456781', ROW.next, ROW.id];
  const events = names.map((p, ts) => ({ ts, p }));
  const { partitions } = inlineEvents({ events, eventTime: 'ts', partition: 'p', partitions: 4 });
  expect(partitions).toEqual(['0', ...names.toReversed()]);
});

test('a filter that passes nothing names the true range of long ids', () => {
  const rows = [ROW.next, ROW.id].map((id, ts) => ({ ts, at: ts, id }));
  const { findings } = resultFor(
    chain([rowsSource(rows), { type: 'filter', where: 'id == 1' }, { type: 'sink' }]),
  );
  expect(findings[0].message).toContain(`id runs from ${ROW.id} to ${ROW.next}`);
});

test('JSON keeps a long number that stands alone, or beside a mistake that is mended', () => {
  expect(parseJson(ROW.id)).toBe(ROW.id);
  expect(parseJson(`{"a": NaN, "b": [-${ROW.id},], "c": ": ${ROW.id}"}`)).toEqual({
    a: null,
    b: [`-${ROW.id}`],
    c: `: ${ROW.id}`,
  });
});
