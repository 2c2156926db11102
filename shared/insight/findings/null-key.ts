import { memo } from '../../base/memo';
import { capitalise, list, partOf } from '../../base/words';
import type { Detector, Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { downstreamOf, type GraphNode } from '../../schema/graph';
import { ENGINES } from '../../schema/run-settings';
import { Fate } from '../../trace/decisions';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { loadByKey } from '../health/load';
import { nounAt } from '../why/flow-words';

const NEARLY_ALL = 0.9;

export function isNullKey({ keys }: Run, key: number): boolean {
  return keys.valuesOf(key).every((value) => value === null);
}

function finding(run: Run, node: GraphNode, first: number, amount: number, rest: string): Finding {
  const mark = markOf(run.of(node).reception(first));
  const rows = capitalise(partOf(amount, run.of(node).received.length, nounAt(node)));
  const which = `${amount > 1 ? 'from ' : ''}${namingOf(run).record(mark.record)}${amount > 1 ? ' on' : ''}`;
  const message = `${rows} at ${node.name}, ${which}, ${amount > 1 ? 'have' : 'has'} ${rest}.`;
  return { code: 'null-key', severity: 'warning', node: node.id, message, frame: mark.frame, mark, amount };
}

function skippedAt(run: Run, node: GraphNode): Finding[] {
  const { fate, input } = run.of(node).received;
  const first = node.key ? fate.view().indexOf(Fate.NullKey) : -1;
  if (first < 0) return [];
  const amount = fate.view().filter((each) => each === Fate.NullKey).length;
  const fields = list(node.inputs[input.at(first)]!.stream.key!);
  const rest = `no ${fields}, and ${ENGINES[run.graph.run.engine]} skips a null key without counting it as late`;
  return [finding(run, node, first, amount, rest)];
}

function nearlyAllAt(run: Run, node: GraphNode, nulls: readonly number[]): Finding[] {
  const { key, length } = run.of(node).received;
  const load = loadByKey(run, node);
  const own = nulls.find((each) => load[each]! >= Math.max(1, NEARLY_ALL * length));
  if (own === undefined) return [];
  const rest = `no ${list(node.stream.key!, 'or')}, so the nodes after it take null for the key`;
  return [finding(run, node, key.view().indexOf(own), load[own]!, rest)];
}

export const nullKey: Detector = memo((run: Run) => {
  const nulls: number[] = [];
  for (let key = 0; key < run.keys.count; key++) if (isNullKey(run, key)) nulls.push(key);
  if (nulls.length === 0) return [];
  const skipped = run.graph.nodes.flatMap((node) => skippedAt(run, node));
  const isTold = (node: GraphNode): boolean =>
    downstreamOf(node).some(({ id }) => skipped.some((each) => each.node === id));
  const keyers = run.graph.nodes.filter((node) => node.type.assigns === 'keys' && !isTold(node));
  return [...keyers.flatMap((node) => nearlyAllAt(run, node, nulls)), ...skipped];
});
