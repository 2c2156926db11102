import { rowsAt } from './findings';
import { chain, rowsSource, windowed } from './pipelines';

// Pipelines that the unit tests describe and real Flink confirms. A row is [event second, arrival second, key, partition].

/** Partition 1 goes idle, comes back far behind with a row every few seconds, and catches up at last. */
export const returningSubtask = (parallelism) =>
  windowed(
    rowsAt(
      ...[2, 7, 12, 17, 22, 27, 32, 37, 42].map((second) => [second, second, 'a', 0]),
      ...[
        [1, 1],
        [3, 24],
        [4, 29],
        [5, 34],
        [6, 39],
        [45, 44],
      ].map(([ts, at]) => [ts, at, 'a', 1]),
      [45, 45, 'a', 0],
    ),
    { source: { parallelism }, watermark: { emitEvery: '1s', idleAfter: '6s' } },
  );

/** The two partitions of subtask 0 go idle at one tick, with different watermarks. */
export const IDLE_TOGETHER = windowed(
  rowsAt(
    [1, 1, 'a', 0],
    [5, 1, 'a', 2],
    ...[1, 12, 13, 14, 15, 16].map((ts, index) => [ts, index + 1, 'a', 1]),
  ),
  { source: { parallelism: 2 }, watermark: { emitEvery: '1s', idleAfter: '2s' } },
);

const SKEWED = rowsAt(
  [1, 1, 'a', 0],
  [2, 2, 'a', 1],
  [15, 3, 'a', 0],
  [3, 4, 'a', 1],
  [16, 5, 'a', 1],
  [4, 6, 'a', 0],
);

/** Sources of these parallelisms into one node, then a watermark and a window. */
function shape(parallelisms, middle) {
  const { nodes, edges } = chain([{ id: 'middle', ...middle }, ...windowed([]).nodes.slice(1)]);
  const sources = parallelisms.map((parallelism, index) =>
    rowsSource(
      SKEWED.map((row) => ({ ...row, [`from${index}`]: true })),
      { id: `in${index}`, parallelism },
    ),
  );
  return {
    nodes: [...sources, ...nodes],
    edges: [...sources.map(({ id }) => ({ from: id, to: 'middle' })), ...edges],
  };
}

/** Several graphs as one job, which starts one cluster for all. Ids become `NAME-ID`. */
export function sideBySide(graphs, run = {}) {
  const named = Object.entries(graphs);
  return {
    version: 1,
    run,
    nodes: named.flatMap(([name, { nodes }]) => nodes.map((node) => ({ ...node, id: `${name}-${node.id}` }))),
    edges: named.flatMap(([name, { edges }]) =>
      edges.map(({ from, to, ...rest }) => ({ ...rest, from: `${name}-${from}`, to: `${name}-${to}` })),
    ),
  };
}

/** Each way from a source's subtasks to a watermark node that is not wired straight to it. */
export const SHAPES = sideBySide({
  mapped: shape([2], { type: 'map', set: { one: '1' } }),
  equal: shape([2, 2], { type: 'union' }),
  keyed: shape([2], { type: 'keyBy', field: 'k' }),
  unequal: shape([2, 3], { type: 'union' }),
});
