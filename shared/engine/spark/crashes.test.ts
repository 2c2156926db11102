import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareValues } from '../../base/values';
import { disorderedRows, hopping, SEEDED, session, tumbling } from '../../testing/arbitraries';
import { canonical } from '../../testing/cases';
import { crashAt, direct, rowsAt } from '../../testing/faults';
import { resultFor, runOf, windowed } from '../../testing/pipelines';

const spark = (more) => ({ engine: 'spark', every: '10s', ...more });
const shown = (pipeline) =>
  resultFor(pipeline).sinks.out.map(({ at, record }) => [at / 1000, record.ts / 1000]);

test('a crash between batches loses no work, and the batch that fell in the outage waits for the restart', () => {
  const job = direct(rowsAt(1, 12, 25), {}, spark({ faults: [crashAt(15, 7)] }));
  expect(shown(job)).toEqual([
    [10, 1],
    [22, 12],
    [30, 25],
  ]);
  expect(resultFor(job).metrics.recordsRead).toBe(3);
});

test('a batch that crashes before its writes runs again on the same rows, not on those that came since', () => {
  const job = direct(rowsAt(1, 12, 25), {}, spark({ batchCost: '4s', faults: [crashAt(12, 1)] }));
  expect(shown(job)).toEqual([
    [17, 1],
    [24, 12],
    [34, 25],
  ]);
  expect(runOf(job).batches.map(({ number, outcome, rows }) => [number, outcome, rows])).toEqual([
    [1, 'crashed', 1],
    [1, 'complete', 1],
    [2, 'complete', 1],
    [3, 'complete', 1],
  ]);
});

test.each([
  [
    'append',
    [
      [10, 1],
      [13, 1],
      [20, 12],
    ],
  ],
  [
    'transactional',
    [
      [16, 1],
      [23, 12],
    ],
  ],
])('a crash between the writes and the commit, with a sink that is %s', (delivery, rows) => {
  expect(shown(direct(rowsAt(1, 12), { delivery, cost: '3s' }, spark({ faults: [crashAt(12, 1)] })))).toEqual(
    rows,
  );
});

test.each([
  ['append', false, [11]],
  ['append', true, [10, 11]],
  ['transactional', true, [11]],
])(
  'a batch that takes no time, a sink that is %s, and a crash with beforeCommit %s',
  (delivery, beforeCommit, times) => {
    const job = direct(rowsAt(1), { delivery }, spark({ faults: [crashAt(10, 1, { beforeCommit })] }));
    expect(shown(job).map(([at]) => at)).toEqual(times);
  },
);

test('the batch that runs again at a restart can crash before its commit too', () => {
  const faults = [10, 11].map((second) => crashAt(second, 1, { beforeCommit: true }));
  expect(shown(direct(rowsAt(1), {}, spark({ faults }))).map(([at]) => at)).toEqual([10, 11, 12]);
});

test('the watermark survives a crash, so a row that was late before it is late after', () => {
  const rows = [...rowsAt(1, 18, 22), { ts: 2000, at: 45_000, k: 'a' }];
  const result = resultFor(windowed(rows, { run: spark({ faults: [crashAt(41, 2)] }) }));
  expect(result.late).toEqual({ win: 1 });
  expect(result.sinks.out.map(({ record }) => record.n)).toEqual([1, 1, 1]);
});

test('a source that cannot rewind loses what came before the restart', () => {
  const job = direct(rowsAt(1, 12, 25), {}, spark({ faults: [crashAt(15, 2)] }), { replayable: false });
  expect(shown(job)).toEqual([
    [10, 1],
    [30, 25],
  ]);
});

test('with no late row, no crash changes what a transactional sink has in the end', () => {
  const crash = fc.record({ at: fc.integer({ min: 9, max: 120 }), down: fc.integer({ min: 0, max: 30 }) });
  fc.assert(
    fc.property(disorderedRows, fc.oneof(tumbling, hopping, session), crash, (drawn, shape, { at, down }) => {
      // Spark's watermark starts at 0, and drops what lies before it.
      const rows = drawn.map((row) => ({ ...row, ts: row.ts + 30_000 }));
      const finalRows = (faults) => {
        const run = spark({ batchCost: '2s', faults });
        const settings = {
          watermark: { delay: '1m' },
          window: { window: shape },
          sink: { delivery: 'transactional', cost: '1s' },
          run,
        };
        return resultFor(windowed(rows, settings))
          .sinks.out.map(({ record }) => canonical(record))
          .toSorted(compareValues);
      };
      expect(finalRows([crashAt(at, down)])).toEqual(finalRows([]));
    }),
    SEEDED,
  );
});
