import { BadInput } from '../base/problem';
import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { previewImport } from '../insight/import-preview';
import { resultOf } from '../insight/result';

/** A source of inline rows with the fields `ts` and `at`, and `p` if they have partitions. */
export function rowsSource(events, settings = {}) {
  const partition = events.some((row) => 'p' in row) ? { partition: 'p' } : {};
  return { id: 'in', type: 'source', events, eventTime: 'ts', arrivalTime: 'at', ...partition, ...settings };
}

/** The nodes wired one after another. A node's id is its type unless it has one. */
export function chain(nodes, run = {}) {
  const named = nodes.map((node) => ({ id: node.type, ...node }));
  const edges = named.slice(1).map((node, index) => ({ from: named[index].id, to: node.id }));
  return { version: 1, run, nodes: named, edges };
}

/** Source `in`, watermark `wm`, keyBy `key` on `k`, window `win` that counts as `n`, and sink `out`. */
export function windowed(events, { source = {}, watermark = {}, window = {}, sink = {}, run = {} } = {}) {
  return chain(
    [
      rowsSource(events, source),
      { id: 'wm', type: 'watermark', ...watermark },
      { id: 'key', type: 'keyBy', field: 'k' },
      {
        id: 'win',
        type: 'window',
        window: { kind: 'tumbling', size: '10s' },
        aggregates: [{ fn: 'count', as: 'n' }],
        ...window,
      },
      { id: 'out', type: 'sink', ...sink },
    ],
    run,
  );
}

/** A keyed left and right stream into one node, `node` unless it has an id, then sink `out`. */
export function twoSided(left, right, node, run = {}) {
  const middle = { id: 'node', ...node };
  const side = (id, events) => [
    { id, type: 'source', events, eventTime: 'ts', arrivalTime: 'at' },
    { id: `${id}-wm`, type: 'watermark' },
    { id: `${id}-key`, type: 'keyBy', field: 'k' },
  ];
  const wires = (id) => [
    { from: id, to: `${id}-wm` },
    { from: `${id}-wm`, to: `${id}-key` },
    { from: `${id}-key`, to: middle.id, input: id },
  ];
  return {
    version: 1,
    run,
    nodes: [...side('left', left), ...side('right', right), middle, { id: 'out', type: 'sink' }],
    edges: [...wires('left'), ...wires('right'), { from: middle.id, to: 'out' }],
  };
}

export const runOf = (pipeline) => finish(runPipeline(pipeline, inlineLoader));
export const resultFor = (pipeline) => resultOf(runOf(pipeline));

/** The pipeline that an import would build on a source. */
export function guessedPipeline(loader, source) {
  const { pipeline, problem } = finish(previewImport({ loader }, { source }));
  if (!pipeline) throw new BadInput(problem);
  return pipeline;
}
