import { memo } from '../../../base/memo';
import { say, toned } from '../../../base/sentence';
import { identity } from '../../../base/values';
import { failureAt } from '../../../explanation/failure-words';
import { namingOf } from '../../../explanation/naming';
import { hopsFrom, type Hop } from '../../../query/way';
import { upstreamOf, type GraphNode } from '../../../schema/graph';
import { ENGINES } from '../../../schema/run-settings';
import { Fate } from '../../../trace/decisions';
import { NEVER } from '../../../trace/frames';
import type { Reception } from '../../../trace/reader/node-reader';
import { isRejected, outcomeAt } from '../../../trace/reader/outcome';
import type { Part } from '../../../trace/records';
import { about, endingOf, type Arrival, type Lead, type Place } from './lead';

/** Where a record got to on its ways to one node. */
export interface Ways {
  arrivals: Reception[];
  /** The nodes at which it went no further as itself. */
  ends: Reception[];
  /** The edges on which it was lost. */
  lost: Hop[];
}

const leadingTo = memo((target: GraphNode) => new Set([target, ...upstreamOf(target)]));

export const leadsTo = (node: GraphNode, target: GraphNode): boolean => leadingTo(target).has(node);

/** Whether a node's main output, and not only its late one, leads to another. */
export const feeds = (node: GraphNode, target: GraphNode): boolean =>
  node.outputs.some(({ late, to }) => !late && leadsTo(to, target));

/** Follows a record from a source's read of it, or from the edges on which its maker sent it. Of its copies, only the one with these `parts`. */
export function follow(
  { run }: Place,
  start: Reception | Hop[],
  target: GraphNode,
  parts: readonly Part[],
): Ways {
  const isWanted = ({ record }: Hop): boolean =>
    run.records.parts(record).every((part, index) => identity(part) === identity(parts[index] ?? part));
  const ways: Ways = { arrivals: [], ends: [], lost: [] };
  const take = (hop: Hop): void => {
    if (hop.reception) visit(hop.reception);
    else ways.lost.push(hop);
  };
  const visit = (reception: Reception): void => {
    if (reception.node === target) return void ways.arrivals.push(reception);
    const onward: Hop[] = [];
    for (const hop of hopsFrom(run, reception)) {
      if (run.records.origin(hop.record) !== run.records.origin(reception.record)) break;
      if (leadsTo(hop.edge.to, target) && isWanted(hop)) onward.push(hop);
    }
    if (onward.length === 0) ways.ends.push(reception);
    // After a crash, a node may send a record that it kept once more.
    for (const hop of onward) if (hop.frame === onward.at(-1)!.frame) take(hop);
  };
  if (Array.isArray(start)) start.filter(({ edge }) => leadsTo(edge.to, target)).forEach(take);
  else if (leadsTo(start.node, target)) visit(start);
  return ways;
}

export function lostOn(place: Place, { edge, record, frame }: Hop): Lead {
  const { run } = place;
  const name = namingOf(run);
  const { crashed } = run.attemptAt(frame);
  const when = crashed === NEVER ? 'the run ended' : `${failureAt(run, crashed)} lost it`;
  return {
    ...place,
    says: say`${name.record(record)} was ${toned('dropped', 'still on its way')} to ${edge.to.name} when ${when}`,
    mark:
      edge.from === run.paneOf(record)?.node
        ? { kind: 'pane', node: edge.from.id, record }
        : { kind: 'record', node: edge.from.id, record, frame },
  };
}

/** Whether a node still held a record when its job stopped with a savepoint. */
export function isSaved({ party, run, reception }: Arrival): boolean {
  if (run === party.runs.at(-1)) return false;
  const { entry, end } = outcomeAt(run, reception);
  return entry !== undefined && (end === 'waiting' || end === 'abandoned');
}

/** That a record was in state which a savepoint did not carry over. */
export function leftBehind(arrival: Arrival): Lead | undefined {
  const { party, run, reception } = arrival;
  const reason = run === party.runs.at(-1) ? undefined : party.leftBehind?.(reception.node);
  if (reason === undefined) return undefined;
  return about(
    arrival,
    say`was in the state of ${reception.node.name}, which was ${toned('dropped', 'left behind')} at the savepoint: ${reason}`,
  );
}

/** Why a record went no further toward a node. Undefined if a savepoint took it into another run. */
export function endedAt(arrival: Arrival, target: GraphNode): Lead | undefined {
  if (isSaved(arrival)) return leftBehind(arrival);
  const { node, fate } = arrival.reception;
  const ending = endingOf(arrival);
  if (feeds(node, target)) return about(arrival, ending);
  if (fate === Fate.Dropped)
    return about(arrival, say`${ending}, and ${ENGINES[arrival.run.graph.run.engine]} has no late output`);
  return about(
    arrival,
    isRejected(arrival.reception)
      ? ending
      : say`was not dropped as late at ${node.name}, so it did not go to the late output`,
  );
}
