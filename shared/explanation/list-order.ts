import { isDistinct, isList, type Aggregates } from '../schema/aggregates';
import { followsSql, type GraphNode } from '../schema/graph';
import type { Run } from '../trace/reader/run';
import type { Finding } from './finding';

/** Flink SQL merges some windows from parts, and the order of a list in them is not that of arrival. */
export function listOrder(run: Run, node: GraphNode): Finding[] {
  const spec = (node.settings.aggregates as Aggregates).find(isList);
  const kind = node.time.windows?.kind;
  if (!spec || !followsSql(node) || run.graph.run.engine !== 'flink' || run.of(node).sent.length === 0)
    return [];
  if (kind !== 'hopping' && kind !== 'cumulating' && kind !== 'session') return [];
  const refused = kind === 'hopping' && isDistinct(spec) && /^\W*LISTAGG/i.test(spec.expression!);
  const more = refused ? ' The HOP table function refuses LISTAGG(DISTINCT …) altogether.' : '';
  return [
    {
      code: 'list-order',
      severity: 'notice',
      node: node.id,
      message: `Flink makes the ${kind} windows of ${node.name} by merging parts, and promises no order for ${spec.as}, so a real job may list the same values in another.${more}`,
    },
  ];
}
