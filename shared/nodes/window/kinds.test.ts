import fc from 'fast-check';
import { expect, it } from 'vitest';
import { groupBy } from '../../base/group-by';
import { batchVersion, verdictsOf } from '../../insight/what-if/true-answer';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { crashAt } from '../../testing/faults';
import { findingIn, rowsAt } from '../../testing/findings';
import { resultFor, runOf, windowed } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

const CUMULATING = { window: { kind: 'cumulating', size: '15s', step: '5s' }, dialect: 'sql' };
const counting = (rows) => ({ window: { kind: 'count', rows } });

/** Rows at these minutes from midnight UTC on the day that Berlin's clocks go back, at 01:00 UTC. */
const inAutumn = (...minutes) =>
  minutes.map((minute) => Date.UTC(2026, 9, 25, 0, minute)).map((ts) => ({ ts, at: ts, k: 'a' }));

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const repeated = { window: { kind: 'tumbling', size: '30m', timeZone: 'Europe/Berlin' }, dialect: 'sql' };
  const text = [
    transcript(
      'Cumulating, in SQL',
      'win',
      windowed(rowsAt([1], [7], [2, 8], [16], [3, 17]), { window: CUMULATING }),
    ),
    transcript(
      'Every two rows',
      'win',
      windowed(rowsAt([1], [2], [3, 3, 'b'], [4], [5]), { window: counting(2) }),
    ),
    transcript(
      'An hour that the clocks repeat',
      'win',
      windowed(inAutumn(10, 70, 95), { window: repeated }),
      ['flink', 'spark'],
    ),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('kinds.txt');
});

it.each([
  [{ dialect: 'sql', allowedLateness: '5s' }, /fires once/],
  [{ dialect: 'sql', window: { kind: 'global' } }, /Flink SQL has no global windows/],
  [{ window: { kind: 'cumulating', size: '20s', step: '7s' } }, /whole number of steps/],
  [{ ...counting(2), early: { count: 1 } }, /when it is full/],
])('refuses %j', (window, message) => {
  expect(() => runOf(windowed(rowsAt([1]), { window }))).toThrow(message);
});

it.each(['Asia/Kathmandu', 'no zone'])(
  'passes over the time zone %s of a hopping window, as version 1 did',
  (timeZone) => {
    const hopping = { kind: 'hopping', size: '2h', slide: '1h' };
    const [plain, zoned] = [hopping, { ...hopping, timeZone }].map((window) =>
      resultFor(windowed(rowsAt([1]), { window: { window } })),
    );
    expect(zoned.sinks).toEqual(plain.sinks);
    expect(zoned.findings.map(({ code }) => code)).toContain('unknown-field');
  },
);

it("gives each full count window of a key's rows once, through a crash that rescales", () => {
  const run = { checkpointEvery: '3s', parallelism: 2, faults: [crashAt(17, 1, { parallelism: 3 })] };
  const window = { ...counting(3), aggregates: [{ fn: 'sum', field: 'v', as: 'total' }] };
  const property = fc.property(disorderedRows, (rows) => {
    const { out } = resultFor(windowed(rows, { window, sink: { delivery: 'transactional' }, run })).sinks;
    for (const [key, own] of groupBy(rows, ({ k }) => k)) {
      const sums = own.flatMap(({ v }, index) =>
        index % 3 === 2 ? v + own[index - 1].v + own[index - 2].v : [],
      );
      expect(out.filter(({ record }) => record.k === key).map(({ record }) => record.total)).toEqual(sums);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 40 });
});

it("holds each of a key's count windows against its own in the true answer", () => {
  const pipeline = windowed(rowsAt([1], [2], [3], [4], [5]), { window: counting(2), run: { end: 'hold' } });
  const verdicts = verdictsOf(runOf(pipeline), runOf(batchVersion(pipeline)));
  expect(verdicts.map(({ status }) => status)).toEqual(['right', 'right', 'open']);
});

it("points to the session's time zone where a script leaves its days to the cluster", () => {
  const window = { window: { kind: 'tumbling', size: '1d', timeZone: 'UTC' }, dialect: 'sql' };
  const findingFor = (script) => findingIn({ ...windowed(rowsAt([1]), { window }), script }, 'utc-days');
  expect(findingFor('SELECT 1').message).toMatch("does not set 'table.local-time-zone'");
  expect(findingFor("SET 'table.local-time-zone' = 'UTC'")).toBeUndefined();
});

// Flink 2.2.0 lost rows in just these, when they came with no checkpoint between them.
it.each([
  [{ size: '1d', timeZone: 'Asia/Shanghai' }, true],
  [{ size: '1d', timeZone: 'UTC', offset: '16h' }, true],
  [{ size: '1h', timeZone: 'Asia/Shanghai' }, false],
  [{ size: '1d', timeZone: 'Europe/Berlin' }, false],
  [{ kind: 'cumulating', size: '1d', step: '4h', timeZone: 'Asia/Shanghai' }, false],
])('tells whether real Flink can lose rows from %j', (shape, loses) => {
  const window = { window: { kind: 'tumbling', ...shape }, dialect: 'sql' };
  expect(findingIn(windowed(inAutumn(10), { window }), 'unflushed-rows') !== undefined).toBe(loses);
});
