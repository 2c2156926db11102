import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { direct, findingsFor, rowsAt } from '../../testing/faults';
import { runOf, windowed } from '../../testing/pipelines';
import { fixesFor } from '../fixes';

const findingOf = (pipeline) => findingsFor(pipeline, 'backpressure')[0];

test('a source that waits for over half the run is told, and one that waits for just half is not', () => {
  // Ten rows take 10s. The source waits until all but the one in hand and a buffer's worth are handled.
  const pipeline = (buffer) => direct(rowsAt(...Array(10).fill(1)), { cost: '1s' }, { buffer });
  expect(findingOf(pipeline(4))).toBeUndefined();
  expect(findingOf(pipeline(3))).toMatchObject({
    severity: 'warning',
    node: 'out',
    message:
      'in was held back for 60% of the run and fell up to 5 rows and 5s behind: out takes 1s a record, so it handles at most 1 a second, while all rows arrive at once.',
  });
});

/** Ten rows a second, into a window that handles two, behind a node that keeps up. */
const overloaded = (keyOf, run = {}) =>
  windowed(
    Array.from({ length: 200 }, (_, row) => ({ ts: row * 100, at: row * 100, k: keyOf(row) })),
    { watermark: { cost: 50 }, window: { cost: 500 }, run: { buffer: 2, ...run } },
  );
const fixesOf = (pipeline) => finish(fixesFor(runOf(pipeline), findingOf(pipeline), inlineLoader));

test('it names the slow node, and offers enough subtasks for it', () => {
  const pipeline = overloaded((row) => `k${row}`);
  expect(findingOf(pipeline)).toMatchObject({
    node: 'win',
    mark: { kind: 'record', node: 'win' },
    message: expect.stringContaining('at most 2 a second, while rows arrive at 10 a second.'),
  });
  // It takes at least five.
  expect(fixesOf(pipeline)[0].title).toBe('Parallelism 1 → 8, with that of in set to 1');
});

test('with one key it gives the busiest subtask’s share, and no subtasks help', () => {
  const pipeline = overloaded(() => 'a', { parallelism: 8 });
  expect(findingOf(pipeline).message).toMatch(
    /each of its 8 subtasks .* the busiest gets 100% of the records\.$/,
  );
  expect(fixesOf(pipeline)).toEqual([]);
});
