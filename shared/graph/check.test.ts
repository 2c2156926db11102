import { expect, test } from 'vitest';
import { describeProblem } from '../base/problem';
import { resultFor, runOf, twoSided, windowed } from '../testing/pipelines';
import { checkPipeline } from './check';

const ROWS = [{ ts: 1000, at: 1000, k: 'a' }];

function edited(change, pipeline = windowed(ROWS)) {
  change(pipeline, (id) => pipeline.nodes.find((node) => node.id === id));
  return pipeline;
}

test.each([
  ['an unknown type', (_, node) => (node('win').type = 'windw'), { node: 'win' }, /Did you mean "window"/],
  ['a wrong duration', (_, node) => (node('wm').delay = 'soon'), { node: 'wm', setting: ['delay'] }, /soon/],
  [
    'a slide of 0',
    (_, node) => (node('win').window = { kind: 'hopping', size: '1m', slide: 0 }),
    { node: 'win', setting: ['window', 'slide'] },
    /longer than 0/,
  ],
  [
    'idleness without ticks',
    (_, node) => Object.assign(node('wm'), { idleAfter: '1s', emitEvery: 0 }),
    { node: 'wm' },
    /emitEvery|Emit every/,
  ],
  [
    'a cycle',
    ({ edges }) => edges.push({ from: 'win', to: 'wm' }),
    { edge: 4 },
    /cycle: wm → key → win → wm/,
  ],
  ['an edge to nowhere', ({ edges }) => edges.push({ from: 'win', to: 'ot' }), { edge: 4 }, /no node "ot"/],
  ['an edge out of a sink', ({ edges }) => edges.push({ from: 'out', to: 'win' }), { edge: 4 }, /sink/],
  ['a second input', ({ edges }) => edges.push({ from: 'wm', to: 'win' }), { edge: 4 }, /union/],
  ['a missing output', ({ edges }) => (edges[1].output = 'late'), { edge: 1 }, /no output "late"/],
  ['a node that nothing reaches', ({ edges }) => edges.pop(), { node: 'out' }, /Nothing reaches/],
])('%s is refused at its place', (_, change, place, words) => {
  const { graph, problems } = checkPipeline(edited(change));
  expect(graph).toBeUndefined();
  expect(problems[0]).toMatchObject(place);
  expect(describeProblem(problems[0])).toMatch(words);
});

test('a join without keys is refused, with the fix', () => {
  const unkeyed = edited(
    (_, node) => Object.assign(node('left-key'), { type: 'filter', where: 'true', field: undefined }),
    twoSided(ROWS, ROWS, { id: 'both', type: 'join' }),
  );
  expect(checkPipeline(unkeyed).problems).toMatchObject([{ node: 'both' }]);
  expect(checkPipeline(unkeyed).problems[0].message).toMatch(/key ?by/i);
});

test('a fan-out past the budget is refused with its numbers', () => {
  const rows = Array.from({ length: 25_000 }, (_, index) => ({ ts: index, at: index, k: 'a' }));
  const window = { window: { kind: 'hopping', size: '1d', slide: '1s' } };
  expect(() => runOf(windowed(rows, { window }))).toThrow(/86,400/);
});

test('a missing column is named, with the one that was meant', () => {
  const pipeline = windowed([{ ts: 0, at: 0, card: 'a' }]);
  pipeline.nodes[2].field = 'crad';
  expect(() => runOf(pipeline)).toThrow(/"crad".*"card"/);
});

test('an unknown field is a notice, and the pipeline runs', () => {
  const { findings, sinks } = resultFor(edited((_, node) => (node('win').colour = 'red')));
  expect(findings).toContainEqual(
    expect.objectContaining({ code: 'unknown-field', severity: 'notice', node: 'win' }),
  );
  expect(sinks.out).toHaveLength(1);
});

test('the order of nodes in the file changes nothing', () => {
  expect(resultFor(edited(({ nodes }) => nodes.reverse()))).toEqual(resultFor(windowed(ROWS)));
});
