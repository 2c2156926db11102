import { expect, test } from 'vitest';
import { resultsOf } from '../insight/compare/results';
import { sinkOutputOf } from '../insight/faults/sink-output';
import { runOf, twoSided } from '../testing/pipelines';
import { flatFields, valueInWords } from './value-words';

test('nested values read as words, and nested fields as paths', () => {
  const row = { user: { id: 7, tags: ['a', null] }, extra: {} };
  expect(valueInWords(row)).toBe('(user (id 7, tags (a, null)), extra (empty))');
  expect(flatFields(row)).toEqual([
    ['user.id', 7],
    ['user.tags', ['a', null]],
    ['extra', {}],
  ]);
});

test('Output and Compare show both sides of a pair', () => {
  const run = runOf(twoSided([{ ts: 1, at: 1, k: 'a' }], [{ ts: 2, at: 2, k: 'a' }], { type: 'join' }));
  const question = { sink: 'out', frame: run.frames.last, only: 'written', offset: 0, limit: 1 };
  expect(sinkOutputOf(run, question).rows[0].text).toBe(
    'left.k a · right.k a · left.ts 1 · left.at 1 · right.ts 2 · right.at 2',
  );
  expect([...resultsOf(run).values()][0].versions[0].words).toBe(
    'left (ts 1, at 1, k a), right (ts 2, at 2, k a)',
  );
});
