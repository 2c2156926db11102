import { expect, test } from 'vitest';
import { findingsFor } from '../../testing/faults';
import { windowed } from '../../testing/pipelines';

/** In Flink at parallelism 2, A and a go to subtask 1, and B, C and b to subtask 0. */
function found(counts, parallelism, window = {}) {
  const keys = Object.entries(counts).flatMap(([k, n]) => Array.from({ length: n }, () => k));
  const rows = keys.map((k, i) => ({ k, ts: i, at: i }));
  return findingsFor(windowed(rows, { window, run: { parallelism } }), 'hot-key');
}

test('names the key that takes most of the load', () => {
  expect(found({ A: 16, B: 2, b: 2 }, 2)).toMatchObject([
    {
      severity: 'warning',
      node: 'win',
      message:
        'One key, k A, takes 16 of the 20 records at win (80%); a key stays on one subtask, so subtask 1 of 2 does most of the work and more subtasks will not help.',
    },
  ]);
});

test('names the subtask when even keys hash together, and warns once the node takes time', () => {
  const counts = { B: 10, C: 10, b: 10, A: 5 };
  expect(found(counts, 2)).toMatchObject([
    { severity: 'notice', message: expect.stringMatching(/^Subtask 0 of 2 takes 30 of the 35/) },
  ]);
  expect(found(counts, 2, { cost: 1 })).toMatchObject([{ severity: 'warning' }]);
});

test('a slight majority or a handful of rows is not hot', () => {
  expect(found({ A: 60, B: 40 }, 2)).toEqual([]);
  expect(found({ A: 5, B: 1 }, 2)).toEqual([]);
});

test('with one subtask, skew is a notice and a lone key is nothing', () => {
  expect(found({ A: 180, B: 10, C: 10 }, 1)).toMatchObject([{ severity: 'notice' }]);
  expect(found({ A: 200 }, 1)).toEqual([]);
});
