import { didYouMean, list, quote } from '../base/words';
import { nodeType } from '../nodes/types';
import { nameOf, type Pipeline, type PipelineEdge } from '../schema/pipeline';
import { SIDES } from '../schema/stream';

/** Why an edge cannot stand beside `others`, with the fix; undefined if it can. */
export function whyNotConnect(
  nodes: Pipeline['nodes'],
  others: readonly PipelineEdge[],
  edge: PipelineEdge,
): string | undefined {
  const [from, to] = [edge.from, edge.to].map((id) => nodes.find((node) => node.id === id));
  if (!from || !to) {
    const missing = from ? edge.to : edge.from;
    const ids = nodes.map((node) => node.id);
    return `There is no node ${quote(missing)}.${didYouMean(missing, ids)}`;
  }
  const [sender, receiver] = [quote(nameOf(from)), quote(nameOf(to))];
  const outputs = nodeType(from.type)?.outputs;
  const inputs = nodeType(to.type)?.inputs;
  if (outputs === 'none') return `Nothing leaves ${sender}, which is a sink. Wire from the node before it.`;
  if (inputs === 'none') return `Nothing enters ${receiver}, which is a source.`;
  if (outputs && edge.output !== undefined && (edge.output !== 'late' || outputs !== 'main and late')) {
    return `${sender} has no output ${quote(edge.output)}. Only a node that can drop late rows has one more, "late".`;
  }
  if (inputs === 'sides' && !SIDES.some((side) => side === edge.input)) {
    return `An edge into ${receiver} must name its input: ${list(SIDES.map(quote), 'or')}.`;
  }
  if (inputs && inputs !== 'sides' && edge.input !== undefined) {
    return `${receiver} has no input ${quote(edge.input)}. Only a join and an enrichment have named inputs.`;
  }
  const rivals = others.filter((other) => other.to === edge.to && other.input === edge.input);
  if (rivals.some((other) => other.from === edge.from && other.output === edge.output)) {
    return `${sender} is already wired to ${receiver}.`;
  }
  const loop = pathBetween(others, edge.to, edge.from);
  if (loop) return `This makes a cycle: ${[...loop, edge.to].join(' → ')}. Records can only flow forward.`;
  if (inputs && inputs !== 'many' && rivals.length > 0) {
    const port = edge.input ? `The ${edge.input} side of ${receiver}` : receiver;
    return `${port} takes one input, and has it. Put a union before it to merge streams.`;
  }
  return undefined;
}

function pathBetween(edges: readonly PipelineEdge[], start: string, goal: string): string[] | undefined {
  const paths = new Map([[start, [start]]]);
  for (const [at, path] of paths) {
    if (at === goal) return path;
    for (const { from, to } of edges) if (from === at && !paths.has(to)) paths.set(to, [...path, to]);
  }
  return undefined;
}

/** For each edge: whether records go to the subtask that owns their key, or straight on. */
export function edgeRouting({ nodes, edges }: Pipeline): ('forward' | 'hashed')[] {
  const keying = new Set(
    nodes.filter((node) => nodeType(node.type)?.assigns === 'keys').map((node) => node.id),
  );
  return edges.map((edge) => (keying.has(edge.from) ? 'hashed' : 'forward'));
}
