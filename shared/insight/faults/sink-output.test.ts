import { expect, test } from 'vitest';
import { crashAt, direct, rowsAt } from '../../testing/faults';
import { runOf, windowed } from '../../testing/pipelines';
import { sinkOutputOf } from './sink-output';

/** Oldest first: the second of each write, its status, and the second that the status dates from. */
function statusesAt(second, pipeline) {
  const run = runOf(pipeline);
  const question = {
    sink: 'out',
    frame: run.frames.upTo(second * 1000),
    only: 'written',
    offset: 0,
    limit: 99,
  };
  return sinkOutputOf(run, question)
    .rows.map(({ time, status, since }) => `${time.slice(6)} ${status} ${since.slice(6)}`)
    .toReversed();
}

const crashing = { checkpointEvery: '10s', faults: [crashAt(14, 2)] };

test('a write is pending from when it is made, and committed or aborted when its transaction is', () => {
  const pipeline = direct(rowsAt(1, 12, 25), { delivery: 'transactional' }, crashing);
  expect(statusesAt(17, pipeline)).toEqual(['01 committed 10', '12 aborted 14', '16 pending 16']);
});

test('a write that is never made again is lost at the crash', () => {
  const pipeline = direct(rowsAt(1, 12, 25), { delivery: 'transactional' }, crashing, { replayable: false });
  expect(statusesAt(17, pipeline)).toEqual(['01 committed 10', '12 lost 14']);
});

test.each([
  [{ delivery: 'append' }, ['12 visible 12', '16 repeated 16']],
  [{ delivery: 'webhook', idFields: 'ts' }, ['12 visible 12', '16 ignored 16']],
  [{ delivery: 'idempotent', idFields: 'ts' }, ['12 overwritten 16', '16 visible 16']],
])('a reread row at a sink with %j', (sink, statuses) => {
  expect(statusesAt(17, direct(rowsAt(1, 12, 25), sink, crashing)).slice(1)).toEqual(statuses);
});

test('a pane is deleted when it is retracted', () => {
  const window = { early: { count: 1 }, mode: 'retracting' };
  const pipeline = windowed(rowsAt(1, 3, 25), { window, sink: { delivery: 'idempotent' } });
  expect(statusesAt(4, pipeline)).toEqual(['01 deleted 03', '03 deleted 03', '03 visible 03']);
});
