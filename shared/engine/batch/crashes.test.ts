import { expect, test } from 'vitest';
import { crashAt, direct, rowsAt } from '../../testing/faults';
import { resultFor, windowed } from '../../testing/pipelines';

const batch = (more) => ({ engine: 'batch', ...more });
const shown = (pipeline) =>
  resultFor(pipeline).sinks.out.map(({ at, record }) => [at / 1000, record.ts / 1000]);

test('a run that crashes starts again from nothing at the restart', () => {
  const job = windowed(rowsAt(1, 2, 12), { run: batch({ batchCost: '5s', faults: [crashAt(14, 2)] }) });
  const { sinks, metrics } = resultFor(job);
  expect(sinks.out.map(({ at, record }) => [at / 1000, record.n])).toEqual([
    [21, 2],
    [21, 1],
  ]);
  expect(metrics.recordsRead).toBe(6);
});

test('a run that is due while the job is down waits for the restart, and keeps its own interval', () => {
  const run = batch({ every: '10s', scope: 'interval', faults: [crashAt(8, 7)] });
  expect(shown(direct(rowsAt(1, 12), {}, run))).toEqual([
    [15, 1],
    [20, 12],
  ]);
});

test('over all history, a run that starts late reads all that has come by then', () => {
  const run = batch({ every: '10s', faults: [crashAt(8, 7)] });
  expect(shown(direct(rowsAt(1, 12, 18), {}, run))).toEqual([
    [15, 1],
    [15, 12],
    [20, 1],
    [20, 12],
    [20, 18],
  ]);
});

test.each([
  [
    'append',
    [
      [5, 1],
      [5, 5],
      [8, 1],
      [8, 5],
    ],
  ],
  [
    'transactional',
    [
      [11, 1],
      [11, 5],
    ],
  ],
])('a crash between the writes and the commit, with a sink that is %s', (delivery, rows) => {
  expect(shown(direct(rowsAt(1, 5), { delivery, cost: '3s' }, batch({ faults: [crashAt(7, 1)] })))).toEqual(
    rows,
  );
});

test('each of two crashes makes the run start again', () => {
  const job = direct(rowsAt(1), {}, batch({ batchCost: '4s', faults: [crashAt(2, 1), crashAt(6, 1)] }));
  expect(shown(job)).toEqual([[11, 1]]);
});
