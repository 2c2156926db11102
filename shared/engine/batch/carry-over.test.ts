import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { resultOf } from '../../insight/result';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { chain, rowsSource, runOf } from '../../testing/pipelines';
import { refusal } from '../../testing/sources';
import { outcomeAt } from '../../trace/reader/outcome';
import { BUDGET } from '../budget';

const REAL = { ...BUDGET };
afterEach(() => Object.assign(BUDGET, REAL));

const oneOf = fc.constantFrom;
const byKey = { type: 'keyBy', field: 'k' };
const aggregates = [
  { fn: 'count', as: 'n' },
  { fn: 'sum', field: 'v', as: 'total' },
  { fn: 'last', field: 'v', as: 'last' },
];
const windowOf = (window) => ({ type: 'window', window, aggregates });
const tumbling = windowOf({ kind: 'tumbling', size: 5000 });
const byClock = { type: 'map', dialect: 'sql', set: { v: 'UNIX_TIMESTAMP()' } };

const before = oneOf(
  [],
  [{ type: 'filter', where: 'v > 0.2 && eventTime() != 5' }],
  [{ id: 'by-v', type: 'keyBy', field: 'v' }, { type: 'dedupe' }],
  [
    { id: 'by-v', type: 'keyBy', field: 'v' },
    { type: 'dedupe', ttl: 2000 },
  ],
  [byClock],
);
const fold = oneOf(
  tumbling,
  windowOf({ kind: 'hopping', size: 10_000, slide: 1000 }),
  windowOf({ kind: 'session', gap: 2000 }),
  windowOf({ kind: 'count', rows: 2 }),
  { type: 'groupBy', aggregates },
);
const run = fc.record({
  engine: oneOf('batch'),
  every: oneOf(2000, 7000),
  batchCost: oneOf(0, 0, 1500, 3000),
  faults: oneOf(
    [],
    [{ kind: 'crash', at: 28_500, downFor: 1000 }],
    [{ kind: 'crash', at: 28_000, downFor: 90_000 }],
  ),
});

test('runs that take up where the one before had read to give what they would from the first row', () => {
  let carried = 0;
  fc.assert(
    fc.property(disorderedRows, before, fold, run, (rows, before, fold, run) => {
      const events = rows.map((row) => ({ ...row, ts: row.ts + 20_000, at: row.at + 20_000, v: row.v / 10 }));
      const pipeline = chain([rowsSource(events), ...before, byKey, fold, { type: 'sink' }], run);
      BUDGET.replayedRereads = Infinity;
      const whole = attempt(() => runOf(pipeline));
      fc.pre(!(whole instanceof BadInput));
      BUDGET.replayedRereads = 0;
      const short = runOf(pipeline);
      const told = (run) => {
        const { sinks, metrics } = resultOf(run);
        const { firings } = run.of(run.node(fold.type));
        const members = Array.from({ length: firings.length }, (_, at) =>
          run.ingredientsOf(firings.record.at(at)).map((record) => run.records.origin(record)),
        );
        return [sinks, metrics.recordsRead, metrics.latency, run.batches.map((batch) => batch.rows), members];
      };
      expect(told(short)).toEqual(told(whole));
      for (const node of short.graph.nodes)
        for (let at = 0; at < short.of(node).received.length; at++)
          outcomeAt(short, short.of(node).reception(at));
      carried += Number(short.batches.some((batch) => batch.carried));
    }),
    SEEDED,
  );
  expect(carried).toBeGreaterThan(30);
});

const MONTH = Array.from({ length: 72_000 }, (_, n) => ({
  ts: n * 36_000 + 1,
  at: n * 36_000 + 1,
  k: 'a',
  v: 1,
}));
const daily = windowOf({ kind: 'tumbling', size: '1d' });
const hourly = (...nodes) =>
  chain([rowsSource(MONTH), ...nodes, { type: 'sink' }], { engine: 'batch', every: '1h' });

test('an hourly batch over a month goes through each row twice, and counts every reading', () => {
  const run = runOf(hourly(byKey, daily));
  expect(run.of(run.sourceNodes[0]).received.length).toBeLessThanOrEqual(2 * MONTH.length);
  // 100 more rows in each of 720 runs.
  expect(run.recordsRead).toBe((100 * 720 * 721) / 2);
  expect(run.batches.at(-1).carried).toBeUndefined();
});

test('one that must reread them all is refused, and says for which node', () => {
  expect(refusal(() => runOf(hourly(byClock, byKey, daily))).message).toMatch(
    /rereads 25,884,000 rows, and the budget is 20,000,000, since .*[Mm]ap/,
  );
});

test('one with too many results is refused long before it has made them', () => {
  BUDGET.batchResults = 2000;
  // The 49th run is the first with 3 windows, and 75 + 3 × 671 results are too many.
  expect(refusal(() => runOf(hourly(byKey, daily)))).toMatchObject({
    node: 'window',
    message: expect.stringContaining('3 by now, with 671 runs to come'),
  });
});
