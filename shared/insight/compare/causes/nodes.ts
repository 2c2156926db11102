import { say } from '../../../base/sentence';
import { valueInWords } from '../../../base/value-words';
import type { Value } from '../../../base/values';
import { shorten } from '../../../base/words';
import type { GraphNode } from '../../../schema/graph';
import type { Run } from '../../../trace/reader/run';
import type { Lead, Place } from './lead';

/** The same node in another run: by its id, or else the one node of its type that each has and the other lacks. */
export function nodeIn(other: Run, node: GraphNode, own: Run): GraphNode | undefined {
  const same = other.node(node.id);
  if (same?.type === node.type) return same;
  const only = (run: Run, but: Run): GraphNode[] =>
    run.graph.nodes.filter(({ id, type }) => type === node.type && but.node(id)?.type !== type);
  const renamed = only(other, own);
  return renamed.length === 1 && only(own, other).length === 1 ? renamed[0] : undefined;
}

export function lacksNode(place: Place, node: GraphNode): Lead {
  return { ...place, says: say`there is no ${node.type.title.toLowerCase()} node ${node.name}` };
}

/**
 * How a node of one side is set otherwise than on the other, or that the other lacks it. Settings that only
 * say how to cope with time change which rows count, and that is told of the rows.
 */
export function otherSetting(own: Place, node: GraphNode, other: Place): Lead | undefined {
  const twin = nodeIn(other.run, node, own.run);
  if (!twin) return lacksNode({ party: other.party, run: other.run }, node);
  const { settings, timingSettings } = node.type;
  const name = Object.keys(settings).find(
    (each) =>
      each !== 'cost' &&
      !timingSettings.includes(each) &&
      JSON.stringify(node.settings[each]) !== JSON.stringify(twin.settings[each]),
  );
  if (name === undefined) return undefined;
  const [here, there] = [written(own.run, node, name), written(other.run, twin, name)];
  const setting = `“${settings[name]!.about.label}” of ${node.name}`;
  return {
    party: own.party,
    run: own.run,
    says:
      here === there
        ? say`${setting} is not as on ${other.party.title}`
        : say`${setting} is ${here}, while on ${other.party.title} it is ${there}`,
  };
}

function written({ pipeline }: Run, node: GraphNode, setting: string): string {
  const value = pipeline.nodes.find(({ id }) => id === node.id)![setting];
  return value === undefined ? 'not set' : shorten(valueInWords(value as Value), 80);
}
