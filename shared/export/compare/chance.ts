// RAND() and UUID() give other values in each run, so what comes from them cannot be compared.

import { groupBy } from '../../base/group-by';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import { upstreamOf, type GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { differingFields } from './likeness';
import { changesOf } from './results';

/** Calls with no seed. */
const RANDOM = /\b(?:UUID|RAND)(?=\s*\(\s*\))|\bRAND_INTEGER(?=\s*\((?:[^,()]|\([^()]*\))*\))/i;

/** The random function that a sink's rows may depend on. */
export function chanceAt({ pipeline }: Run, sink: GraphNode): string | undefined {
  const ids = new Set(upstreamOf(sink).map(({ id }) => id));
  const settings = pipeline.nodes.flatMap(({ id, type, ...own }) =>
    ids.has(id) && type !== 'source' ? own : [],
  );
  return RANDOM.exec(JSON.stringify(settings).replaceAll(/\\[nrt]/g, ' '))?.[0].toUpperCase();
}

/** By sink, the columns that other random values change, where those change nothing else. */
export function* randomColumns(run: Run, loader: Loader): Work<Map<string, string[]>> {
  const { pipeline, graph } = run;
  const isInner = ({ inputs, outputs }: GraphNode): boolean => inputs.length > 0 && outputs.length > 0;
  if (!graph.nodes.some((node) => node.outputs.length === 0 && chanceAt(run, node))) return new Map();
  // A node's id seeds its calls.
  const ids = new Map(graph.nodes.map((node) => [node.id, isInner(node) ? `${node.id} again` : node.id]));
  const nodes = pipeline.nodes.map((node) => ({ ...node, id: ids.get(node.id)! }));
  const edges = pipeline.edges.map((edge) => ({ ...edge, from: ids.get(edge.from)!, to: ids.get(edge.to)! }));
  const again = groupBy(
    changesOf(yield* runPipeline({ ...pipeline, nodes, edges }, loader)),
    ({ sink }) => sink,
  );
  const columns = new Map<string, string[]>();
  for (const [sink, own] of groupBy(changesOf(run), (write) => write.sink)) {
    const others = again.get(sink) ?? [];
    if (others.length !== own.length || own.some(({ at }, index) => at !== others[index]!.at)) continue;
    const differing = new Set(
      own.flatMap(({ record }, index) => differingFields(record, others[index]!.record)),
    );
    if (differing.size > 0) columns.set(sink, [...differing]);
  }
  return columns;
}
