import { expect, test } from 'vitest';
import { merged, paired, PLAIN, withFields } from '../schema/stream';
import { chain, rowsSource } from '../testing/pipelines';
import { checkPipeline } from './check';

const AGGREGATES = [
  { fn: 'count', as: 'n' },
  { fn: 'avg', field: 'v', as: 'mean' },
  { fn: 'max', field: 'v', as: 'most' },
];
const minute = (id, aggregates) => ({
  id,
  type: 'window',
  window: { kind: 'tumbling', size: '1m' },
  aggregates,
});

function kindsAtSink(pipeline) {
  const { types } = checkPipeline(pipeline).graph.nodes.at(-1).stream;
  return Object.fromEntries(Array.from(types, ([name, { kind }]) => [name, kind]));
}

const after = (...nodes) => chain([rowsSource([]), minute('first', AGGREGATES), ...nodes, { type: 'sink' }]);
const BOUNDS = { windowStart: 'TIMESTAMP_LTZ', windowEnd: 'TIMESTAMP_LTZ' };

test('a window types its bounds and its totals, and leaves untyped what it picks from a file', () => {
  expect(kindsAtSink(after())).toEqual({ ...BOUNDS, n: 'BIGINT', mean: 'DOUBLE' });
});

test('a picked value keeps its type, and a field that a map replaces loses it', () => {
  const second = minute('second', [{ fn: 'min', field: 'windowStart', as: 'since' }]);
  expect(kindsAtSink(after(second, { type: 'map', set: { windowEnd: '1' } }))).toEqual({
    windowStart: 'TIMESTAMP_LTZ',
    since: 'TIMESTAMP_LTZ',
  });
});

test('streams that merge keep the types on which they agree, and a pair has those of its sides', () => {
  const stream = (fields) =>
    withFields(
      { ...PLAIN, fields: [] },
      Object.entries(fields).map(([name, kind]) => ({ name, type: { kind } })),
    );
  const sides = [stream({ a: 'INT', b: 'INT', c: 'DATE' }), stream({ a: 'INT', b: 'STRING' })];
  expect([...merged(sides).types.keys()]).toEqual(['a', 'c']);
  expect(paired(sides).types.get('right.b')).toEqual({ kind: 'STRING' });
});
