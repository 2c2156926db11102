import { expect, test } from 'vitest';
import { crashAt, direct, findingsFor, rowsAt } from '../../testing/faults';
import { windowed } from '../../testing/pipelines';

const messages = (pipeline) => findingsFor(pipeline, 'lost-results').map(({ message }) => message);
const delivery = 'transactional';

test('a transaction older than the timeout is lost, and one exactly as old is not', () => {
  const pipeline = (transactionTimeout) =>
    direct(rowsAt(1, 4, 12), { delivery, transactionTimeout }, { checkpointEvery: '10s' });
  expect(messages(pipeline(8999))).toEqual([
    'out lost 2 results to its transaction timeout of 8.999s: the transaction opened at 00:00:01 was 9s old at its commit.',
  ]);
  expect(messages(pipeline(9000))).toEqual([]);
});

test('downtime that outlasts the timeout loses a commit that the crash interrupted', () => {
  const pipeline = (downFor) =>
    direct(
      rowsAt(1, 100),
      { delivery, transactionTimeout: '30s', cost: '1s' },
      { checkpointEvery: '5s', faults: [crashAt(5.5, downFor)] },
    );
  // The sink's cost puts the write at second 2, and the restart's commit at 66.5.
  expect(messages(pipeline(60))[0]).toContain('waited out the crash at 00:00:05.500 and was 1m 4.5s old');
  expect(messages(pipeline(10))).toEqual([]);
});

test('without checkpoints nothing commits, unless the job drains or the reader does not wait', () => {
  expect(messages(direct(rowsAt(1, 2), { delivery }, { end: 'hold' }))[0]).toMatch(
    /^2 results written to out .* checkpoints are off\.$/,
  );
  expect(messages(direct(rowsAt(1, 2), { delivery }))).toEqual([]);
  expect(messages(direct(rowsAt(1, 2), { delivery, readUncommitted: true }, { end: 'hold' }))).toEqual([]);
});

test('an aborted write is lost only if no replay writes it again', () => {
  const pipeline = (replayable) =>
    direct(rowsAt(1, 4, 8), { delivery }, { checkpointEvery: '3s', faults: [crashAt(5)] }, { replayable });
  expect(messages(pipeline(false))).toEqual([
    'out lost 1 result: the crash at 00:00:05 aborted the write of row 2, and it was never written again because in cannot rewind.',
  ]);
  expect(messages(pipeline(true))).toEqual([]);
});

test('an aborted session that comes back inside a larger one is not lost', () => {
  const rows = [...rowsAt(1, 10), { ts: 5000, at: 11_000, k: 'a' }, ...rowsAt(20)];
  const window = { window: { kind: 'session', gap: '5s' } };
  const run = { checkpointEvery: '8s', faults: [crashAt(12)] };
  expect(messages(windowed(rows, { window, sink: { delivery }, run }))).toEqual([]);
});
