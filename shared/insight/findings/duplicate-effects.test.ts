import { expect, test } from 'vitest';
import { crashAt, direct, findingsFor, rowsAt } from '../../testing/faults';
import { rowsSource, windowed } from '../../testing/pipelines';

const found = (pipeline) => findingsFor(pipeline, 'duplicate-effects');
const run = { checkpointEvery: '3s', faults: [crashAt(5.5, 2)] };

test('a webhook repeats the calls since the last checkpoint', () => {
  expect(found(direct(rowsAt(1, 2, 3, 4, 5), { delivery: 'webhook' }, run))).toMatchObject([
    {
      severity: 'warning',
      node: 'out',
      message:
        'out repeated 2 calls because the webhook has no idempotency key: row 4 showed at 00:00:04 and, after the crash at 00:00:05.500, again at 00:00:07.500.',
    },
  ]);
});

test.each([
  { delivery: 'webhook', idFields: ['ts'] },
  { delivery: 'idempotent', idFields: ['ts'] },
  { delivery: 'transactional' },
])('a reader sees no repeat with %o', (sink) => {
  expect(found(direct(rowsAt(1, 2, 3, 4, 5), sink, run))).toEqual([]);
});

test('equal rows on either side of a crash are two results', () => {
  const rows = [{ ts: 1000 }, { ts: 1000 }].map((row, i) => ({ ...row, at: [1000, 9000][i] }));
  expect(found(direct(rows, { delivery: 'append' }, run))).toEqual([]);
});

test('a row that comes by two paths is repeated twice, not three times', () => {
  const pipeline = direct(rowsAt(4), {}, run);
  pipeline.nodes = [rowsSource(rowsAt(4)), { id: 'copy', type: 'filter', where: 'true' }, pipeline.nodes[1]];
  pipeline.edges.push({ from: 'in', to: 'copy' }, { from: 'copy', to: 'out' });
  expect(found(pipeline)[0].message).toContain('repeated 2 writes');
});

test('early panes with equal values on either side of a checkpoint are no repeat', () => {
  const window = { early: { count: 1 }, mode: 'discarding' };
  expect(found(windowed(rowsAt(1, 8, 9), { window, run }))).toEqual([]);
  expect(found(windowed(rowsAt(1, 4, 9), { window, run }))[0].message).toContain('repeated 1 write');
});

test('a removed window that fires again repeats itself even in a transactional sink', () => {
  const rows = [...rowsAt(1, 11), { ts: 2000, at: 13_000, k: 'a' }, ...rowsAt(20)];
  const options = (faults) => ({
    sink: { delivery: 'transactional' },
    run: { checkpointEvery: '6s', faults },
  });
  expect(found(windowed(rows, options([crashAt(14)])))[0].message).toContain('fired again');
  expect(found(windowed(rows, options([crashAt(19)])))).toEqual([]);
});

test('what each run of a batch job writes anew is no repeat, and what a crashed run writes again is', () => {
  const job = (fault) => direct(rowsAt(1, 4, 5), {}, { engine: 'batch', every: '2s', faults: [fault] });
  expect(found(job(crashAt(3, 0)))).toEqual([]);
  expect(found(job(crashAt(4, 0.5, { beforeCommit: true }))).map(({ message }) => message)).toEqual([
    'out repeated 2 writes because an append sink cannot take a write back: row 1 showed at 00:00:04 and, after the crash at 00:00:04, again at 00:00:04.500.',
  ]);
});
