import { expect, test } from 'vitest';
import { crashAt, direct, findingsFor, rowsAt } from '../../testing/faults';

const found = (faults, replayable) =>
  findingsFor(
    direct(rowsAt(1, 2, 4, 6, 8), {}, { checkpointEvery: '3s', faults }, { replayable }),
    'no-replay',
  );

test('is raised before any crash', () => {
  expect(found([], false)).toMatchObject([{ severity: 'warning', node: 'in' }]);
});

test('counts the rows since the checkpoint and those of the downtime', () => {
  expect(found([crashAt(5, 2)], false)[0].message).toBe(
    'in cannot rewind, so nothing that reaches out is exactly-once: after the crash at 00:00:05 it went on past 2 rows that no checkpoint had covered.',
  );
});

test('is not raised for a source that rewinds', () => {
  expect(found([crashAt(5, 2)], true)).toEqual([]);
});
