import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countsRepeats, isDistinct } from '../schema/aggregates';
import { PLAIN, withFields } from '../schema/stream';
import { SEEDED } from '../testing/arbitraries';
import { findingIn, rowsAt } from '../testing/findings';
import { chain, resultFor, rowsSource } from '../testing/pipelines';
import { Aggregator } from './aggregator';

const TYPES = {
  y: { kind: 'TINYINT' },
  i: { kind: 'INT' },
  b: { kind: 'BIGINT' },
  f: { kind: 'FLOAT' },
  d: { kind: 'DOUBLE' },
  m: { kind: 'DECIMAL', precision: 20, scale: 2 },
  w: { kind: 'DECIMAL', precision: 38, scale: 0 },
  s: { kind: 'STRING' },
};
const stream = withFields(
  PLAIN,
  Object.entries(TYPES).map(([name, type]) => ({ name, type })),
);
const sql = (expression, as = expression) => ({ fn: 'sql', expression, as });

function aggregatorOf(calls, rows, retractable, holds = 'window') {
  const records = {
    reader: (field) => (record) => rows[record][field] ?? null,
    numbers: () => new Float64Array(),
    time: () => 0,
    place: () => undefined,
    isRetraction: () => false,
  };
  const settings = { aggregates: calls.map((call) => sql(call)) };
  return new Aggregator(
    { id: 'n', type: { state: { holds } }, settings, inputs: [{ stream }] },
    records,
    retractable,
  );
}

describe('what Flink 2.2 gives in a window', () => {
  const nines = '9'.repeat(38);
  const rows = [
    { y: 100, i: 7, b: '9007199254740993', f: 0.1, d: 0.1, m: 1.25, w: nines, s: 'x' },
    { y: 100, i: -20, b: 4, f: 0.2, d: 0.2, m: 2.5, w: nines, s: '' },
    {},
    { y: 3, i: 3, b: 9, f: 0.7, d: 0.7, m: 10.01, w: 5, s: 'y' },
    { y: 3, i: 3, b: 9, f: 0.7, d: 0.7, m: 10.01, w: 5, s: 'x' },
  ];
  const each = (name, values) =>
    Object.keys(TYPES).flatMap((column, at) =>
      at < values.length ? [[`${name}(${column})`, values[at]]] : [],
    );
  it.each([
    ...each('SUM', [-50, -7, '9007199254741015', 1.7, 1.7, 23.77, 10]),
    ...each('AVG', [51, -1, 2251799813685253, 0.42499998, 0.425, 5.9425, null]),
    ...each('VAR_POP', [16, 113, '-21392098230009844', 0.07687499, 0.07687499999999997, 16.739869]),
    ...each('VAR_SAMP', [21, 151, '-28522797640013125', 0.102499984, 0.10249999999999997, 22.319825]),
    ...each('STDDEV_POP', [4, 10, 0, 0.27726337, 0.27726341266023535, 4.091439]),
    ...each('STDDEV', [4, 12, 0, 0.3201562, 0.3201562118716424, 4.724386]),
    ['VARIANCE(DISTINCT d)', 0.1033333333333333],
    ['PERCENTILE(i, 0.3)', 0.699999999999998],
    ['LISTAGG(s)', 'x,,y,x'],
    ['LISTAGG(DISTINCT s)', 'x,,y'],
    ['ARRAY_AGG(DISTINCT i)', [7, -20, null, 3]],
    ['COLLECT(s)', { '': 1, x: 2, y: 1 }],
    ['FIRST_VALUE(s)', 'x'],
    ['LAST_VALUE(i)', 3],
  ])('%s is %j', (call, value) => {
    expect(aggregatorOf([call], rows, false).over([0, 1, 2, 3, 4])).toEqual([value]);
  });

  it('gives null for no values, but for a count and a multiset', () => {
    const calls = [
      'SUM(i)',
      'AVG(m)',
      'MAX(s)',
      'LISTAGG(s)',
      'STDDEV(d)',
      'COUNT(i)',
      'COLLECT(s)',
      'ARRAY_AGG(s)',
    ];
    expect(aggregatorOf(calls, [{}], false).over([0])).toEqual([null, null, null, null, null, 0, {}, [null]]);
  });
});

const orNull = (value) => fc.option(value, { freq: 4 });
const exact = (integer) => (Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer));
const drawnRows = fc.array(
  fc.record({
    i: orNull(fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer())),
    b: orNull(
      fc
        .oneof(
          fc.bigInt(-9n, 9n),
          fc.bigInt(-(2n ** 53n), 2n ** 53n),
          fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
        )
        .map(exact),
    ),
    m: orNull(fc.integer({ min: -1e12, max: 1e12 }).map((cents) => cents / 100)),
    s: orNull(fc.constantFrom('a', 'b', 'B', '')),
  }),
  { maxLength: 40, size: 'max' },
);

const present = (rows, field) => rows.map((row) => row[field]).filter((value) => value !== null);
const total = (values) => values.reduce((sum, value) => sum + BigInt(value), 0n);
const unlessEmpty = (values, result) => (values.length === 0 ? null : result(values));
const PLAINLY = {
  'COUNT(*) FILTER (WHERE i > 0)': (rows) => rows.filter(({ i }) => i > 0).length,
  'COUNT(DISTINCT s)': (rows) => new Set(present(rows, 's')).size,
  'SUM(i)': (rows) => unlessEmpty(present(rows, 'i'), (all) => Number(BigInt.asIntN(32, total(all)))),
  'SUM(DISTINCT i)': (rows) =>
    unlessEmpty([...new Set(present(rows, 'i'))], (all) => Number(BigInt.asIntN(32, total(all)))),
  'SUM(b)': (rows) => unlessEmpty(present(rows, 'b'), (all) => exact(BigInt.asIntN(64, total(all)))),
  'SUM(m)': (rows) =>
    unlessEmpty(present(rows, 'm'), (all) => Number(total(all.map((m) => Math.round(m * 100)))) / 100),
  'AVG(i)': (rows) => unlessEmpty(present(rows, 'i'), (all) => Number(total(all) / BigInt(all.length))),
  'MIN(b)': (rows) =>
    unlessEmpty(present(rows, 'b'), (all) => all.reduce((a, b) => (BigInt(b) < BigInt(a) ? b : a))),
  'MAX(s)': (rows) => present(rows, 's').sort().at(-1) ?? null,
  'FIRST_VALUE(s)': (rows) => present(rows, 's')[0] ?? null,
  'LAST_VALUE(i)': (rows) => present(rows, 'i').at(-1) ?? null,
  "LISTAGG(s, '; ')": (rows) => unlessEmpty(present(rows, 's'), (all) => all.join('; ')),
  'ARRAY_AGG(i)': (rows) => unlessEmpty(rows, () => rows.map(({ i }) => i)),
};
const CALLS = Object.keys(PLAINLY);
const plainly = (rows) => Object.values(PLAINLY).map((compute) => compute(rows));

it('merges two parts into what one would hold, and leaves a copy alone', () => {
  const property = fc.property(drawnRows, fc.nat(40), fc.boolean(), (rows, cut, retractable) => {
    const aggregator = aggregatorOf(CALLS, rows, retractable);
    const parts = [aggregator.empty(), aggregator.empty()];
    rows.forEach((_, record) => aggregator.add(parts[Number(record >= cut)], record, record));
    const copy = aggregator.copy(parts[0]);
    aggregator.merge(parts[0], parts[1]);
    expect(aggregator.results(parts[0])).toEqual(plainly(rows));
    expect(aggregator.results(copy)).toEqual(plainly(rows.slice(0, cut)));
  });
  fc.assert(property, SEEDED);
});

it('takes rows back as a frame slides', () => {
  const property = fc.property(drawnRows, fc.integer({ min: 1, max: 6 }), (rows, size) => {
    const aggregator = aggregatorOf(CALLS, rows, true);
    const accumulator = aggregator.empty();
    for (const record of rows.keys()) {
      if (record >= size) aggregator.add(accumulator, record - size, 0, -1);
      aggregator.add(accumulator, record, record);
      expect(aggregator.results(accumulator)).toEqual(
        plainly(rows.slice(Math.max(0, record + 1 - size), record + 1)),
      );
    }
  });
  fc.assert(property, SEEDED);
});

function resultsOf(node, values, run) {
  const rows = values.map((v, index) => ({ ts: index, at: index, v }));
  const nodes = [rowsSource(rows), { type: 'watermark' }, node, { type: 'sink' }];
  return resultFor(chain(nodes, run)).sinks.sink.map(({ record }) => record.x);
}
const inWindow = (call) => ({
  type: 'window',
  window: { kind: 'tumbling', size: '1m' },
  aggregates: [sql(call, 'x')],
});
const inOver = (call, frame = { kind: 'allRows' }) => ({ type: 'over', frame, aggregates: [sql(call, 'x')] });

it('reads a field with no declared type as what the function needs', () => {
  expect(resultsOf(inWindow('AVG(v)'), [1, '2', null])).toEqual([1.5]);
  expect(resultsOf(inWindow('LISTAGG(v)'), [1, 'b', null])).toEqual(['1,b']);
  expect(resultsOf(inOver('LAG(v, 2, 0)'), [1, null, 3, 4])).toEqual([0, 0, 1, null]);
});

it.each([
  [inWindow('SUM(v) + 1'), 'one call of an aggregate'],
  [inWindow('SUMM(v)'), 'Did you mean "SUM"'],
  [inWindow('SUM(w)'), 'no field "w"'],
  [inWindow('SUM(MAX(v))'), 'MAX is an aggregate, and cannot stand here'],
  [inWindow('SUM(*)'), 'SUM is written SUM(x)'],
  [inWindow('COUNT(v) FILTER (WHERE 1)'), 'FILTER needs a condition'],
  [inWindow('JSON_ARRAYAGG(v)'), 'a limit of Tidemark'],
  [inWindow('LAG(v)'), 'LAG without an OVER'],
  [inWindow(undefined), 'needs a call'],
  [inOver('LEAD(v)'), 'Flink does not support LEAD on a stream'],
  [inOver('LAG(v)', { kind: 'rows', preceding: 1 }), 'takes no frame'],
  [inOver('SUM(v) OVER (ORDER BY ts)'), 'Leave OVER out'],
])('refuses %j', (node, message) => {
  expect(() => resultsOf(node, [1])).toThrow(message);
});

it('says that a list has no sure order in a window that Flink merges', () => {
  const noticeIn = (window) => {
    const node = { ...inWindow('LISTAGG(k)'), dialect: 'sql', window };
    return findingIn(
      chain([rowsSource(rowsAt([1])), { type: 'watermark' }, node, { type: 'sink' }]),
      'list-order',
    );
  };
  expect(noticeIn({ kind: 'session', gap: '5s' }).message).toMatch(/promises no order for x/);
  expect(noticeIn({ kind: 'tumbling', size: '5s' })).toBeUndefined();
});

it('refuses a distinct one on Spark', () => {
  expect(() => resultsOf(inWindow('SUM(DISTINCT v)'), [1], { engine: 'spark' })).toThrow(
    'Spark refuses distinct',
  );
});

it.each([
  ['count(*)', true, false],
  ['LISTAGG(s)', true, false],
  ['MAX(distinctive)', false, false],
  ['sum ( /* once */ distinct v)', false, true],
])('knows whether %s counts repeats and is distinct', (call, counts, distinct) => {
  expect([countsRepeats([sql(call)]), isDistinct(sql(call))]).toEqual([counts, distinct]);
});
