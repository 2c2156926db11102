import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { SubjectIds } from '../../query/subject-ids';
import { exactName, subjectOf } from '../../query/subjects';
import { runOf } from '../../testing/pipelines';
import { troubledPipeline } from '../../testing/random-pipelines';
import { batchVersion, verdictsOf } from './true-answer';
import { wrongWindowsOf } from './wrong-windows';

const pairs = fc
  .sample(troubledPipeline, { seed: 20, numRuns: 400 })
  .map((pipeline) => attempt(() => [runOf(pipeline), runOf(batchVersion(pipeline))]))
  .filter((pair) => !(pair instanceof BadInput));

test('wrong windows are as many as the verdicts that say so', () => {
  const expected = pairs.map((pair) => verdictsOf(...pair).filter(({ status }) => status === 'wrong').length);
  expect(pairs.map((pair) => wrongWindowsOf(...pair))).toEqual(expected);
  expect(expected.filter(Boolean).length).toBeGreaterThan(30);
});

test('records of two runs have one number just where they have one name', () => {
  for (const pair of pairs) {
    const ids = new SubjectIds();
    const all = pair.flatMap((run) =>
      Array.from({ length: run.records.count }, (_, record) => [
        ids.in(run)(record),
        exactName(subjectOf(run, record)),
      ]),
    );
    const kinds = (of) => new Set(all.map(of)).size;
    expect([kinds(([id]) => id), kinds(([, name]) => name)]).toEqual([kinds(String), kinds(String)]);
  }
});
