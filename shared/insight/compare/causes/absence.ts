import { say, toned } from '../../../base/sentence';
import { identity } from '../../../base/values';
import { namingOf } from '../../../explanation/naming';
import { stepAt } from '../../../explanation/step';
import { stillWaits } from '../../../explanation/waiting';
import { hopsOf, type Hop } from '../../../query/way';
import { holdsSessions, isWatermarkDriven, type GraphNode } from '../../../schema/graph';
import { Closing, Fate } from '../../../trace/decisions';
import type { Firing, Reception } from '../../../trace/reader/node-reader';
import { isRejected, outcomeAt, sendingsOf } from '../../../trace/reader/outcome';
import { inOtherBatch } from './batches';
import { endedAt, follow, isSaved, leadsTo, leftBehind, lostOn, type Ways } from './follow';
import {
  about,
  endingOf,
  heldAt,
  markFor,
  nameOf,
  type Arrival,
  type Held,
  type Lead,
  type Party,
  type Place,
} from './lead';
import { lacksNode, nodeIn, otherSetting } from './nodes';
import { lastPaneOn } from './panes';
import { editedRow, lastReadOf, otherTime, rowIn } from './rows';

/** So many records of a window are followed, to tell why a side has no pane of it. */
const MOST_FOLLOWED = 12;

/** What a side did in place of a record of another: each time that it came to the node, and why else it did not. */
export interface Search {
  arrivals: Arrival[];
  lead?: Lead;
}

/** Where a side read or made its own of a record. */
interface Start extends Place {
  from: Reception | Hop[];
  maker: GraphNode;
}

/** Looks on a side for a record of another, from its making to the node that it went into. */
export function search(held: Held, party: Party): Search {
  const start = startOf(held, party);
  if (!start || 'says' in start) return { arrivals: [], lead: start };
  const place = { party, run: start.run };
  const target = nodeIn(start.run, held.into, held.run);
  if (!target) return { arrivals: [], lead: lacksNode(place, held.into) };
  if (!leadsTo(start.maker, target))
    return {
      arrivals: [],
      lead: { ...place, says: say`nothing leads from ${start.maker.name} to ${target.name}` },
    };
  const ways = follow(place, start.from, target);
  return {
    arrivals: ways.arrivals.map((reception) => ({ ...place, reception })),
    lead: stopIn(ways, place, target, held),
  };
}

function stopIn(
  { ends, lost, arrivals }: Ways,
  place: Place,
  target: GraphNode,
  held: Held,
): Lead | undefined {
  if (lost[0]) return lostOn(place, lost[0]);
  // Of several branches, one that ends on both sides is no cause.
  const shared = ends.length + arrivals.length > 1 ? ownEnds(held) : [];
  const reception = ends.find(
    ({ node, fate }) => !shared.some((end) => end.node.id === node.id && end.fate === fate),
  );
  const lead = reception && endedAt({ ...place, reception }, target);
  if (!lead || reception.fate !== Fate.Filtered) return lead;

  const setting = otherSetting(place, reception.node, held);
  if (setting?.party === place.party) return { ...lead, says: say`${lead.says}: ${setting.says}` };
  if (setting) return { ...lead, says: say`${lead.says}, which ${held.party.title} does not have` };
  const pane = held.run.paneOf(held.record);
  if (pane && lastPaneOn(held.party, held.run, pane)!.pane.record !== pane.record)
    return { ...lead, says: say`${lead.says}, while ${held.party.title} let an earlier pane of it through` };
  const twin = heldAt({ ...place, reception });
  const moved = otherTime(held, twin, 'it');
  return { ...lead, ...(moved && { says: say`${lead.says}: ${moved.says}` }), behind: [held, twin] };
}

function ownEnds(held: Held): Reception[] {
  const start = startOf(held, { ...held.party, runs: [held.run] });
  return start && 'from' in start ? follow(held, start.from, held.into).ends : [];
}

function startOf(held: Held, party: Party): Start | Lead | undefined {
  const { run, record } = held;
  const [origin, maker, last] = [run.records.origin(record), run.makerOf(record), party.runs.at(-1)!];
  if (party.runs.every((each) => !nodeIn(each, maker, run))) return lacksNode({ party, run: last }, maker);
  if (run.records.sourceOf(origin)) return readOf(held, party);
  const parts = (records: number[]): Held[] =>
    records.map((part) => ({ ...held, record: part, into: maker }));
  const pane = run.paneOf(origin);
  if (!pane) return pairOf(held, parts(run.records.parents(origin)), party);
  const twin = lastPaneOn(party, run, pane);
  if (twin) return { ...twin, maker: twin.pane.node, from: hopsOf(twin.run, twin.pane.node, twin.pane) };
  // A discarding window's last pane may be empty.
  const panes = [pane, ...run.of(pane.node).panesOf(pane.entry.id)];
  const members = run
    .ingredientsOf((panes.find((each) => run.ingredientsOf(each.record).length > 0) ?? pane).record)
    .filter((member) => !(run.paneOf(member) && run.records.isRetraction(member)));
  return withoutPane(held, pane, parts(members.slice(0, MOST_FOLLOWED)), party);
}

function readOf(held: Held, party: Party): Start | Lead {
  const row = held.run.records.origin(held.record);
  let unread: Lead | undefined;
  for (const run of party.runs.toReversed()) {
    const twin = rowIn(run, row, held.run);
    if (twin === undefined) continue;
    const from = lastReadOf(run, twin);
    if (from) return { party, run, from, maker: from.node };
    unread = { party, run, says: say`${namingOf(run).record(twin)} was ${toned('dropped', 'never read')}` };
  }
  return (
    unread ?? {
      ...held,
      says: say`the input has ${nameOf(held)}, which that of ${party.title} lacks`,
      mark: markFor(held),
    }
  );
}

/** A side's own pair of the same records, or why it made none. */
function pairOf(held: Held, sides: Held[], party: Party): Start | Lead | undefined {
  const { looksUp } = held.run.makerOf(held.record).type.state ?? {};
  const arrivals: Arrival[] = [];
  for (const [input, side] of sides.slice(0, looksUp ? 1 : undefined).entries()) {
    const found = search(side, party);
    const arrival = found.arrivals.findLast(({ reception }) => reception.input === input);
    if (!arrival) return found.lead;
    arrivals.push(arrival);
  }
  const [first, second] = arrivals.toSorted(
    (a, b) => party.runs.indexOf(a.run) - party.runs.indexOf(b.run) || a.reception.index - b.reception.index,
  );
  if (!first) return undefined;
  const { run, reception } = second ?? first;
  const { node } = reception;
  const sent = [...sendingsOf(run, reception)].findLast(
    ({ record }) => !second || run.records.parent(record, first.reception.input) === first.reception.record,
  );
  if (sent) return { party, run, maker: node, from: hopsOf(run, node, sent) };

  // A lookup that found nothing may owe that to the version's own way.
  const version =
    looksUp &&
    sides[1] &&
    !isSaved(first) &&
    outcomeAt(run, reception).end === 'unmatched' &&
    search(sides[1], party);
  if (version && version.arrivals.length === 0 && version.lead) return version.lead;
  const rejected = [...arrivals, ...(version ? version.arrivals : [])].find((each) =>
    isRejected(each.reception),
  );
  if (rejected) return about(rejected, endingOf(rejected));
  if (!second) return endedAt(first, held.run === run ? held.into : (node.outputs[0]?.to ?? node));
  return unpaired(held, sides, first, second);
}

function unpaired(held: Held, sides: Held[], first: Arrival, second: Arrival): Lead | undefined {
  const { run, reception } = second;
  const { node } = reception;
  if (first.run !== run) return leftBehind(first);
  const [reader, name] = [run.of(node), namingOf(run)];
  const batches = inOtherBatch(first, reception.frame, name.record(reception.record));
  if (batches) return batches;
  const apart = about(first, say`was not paired with ${name.record(reception.record)} at ${node.name}`);
  const setting = otherSetting(second, node, held);
  if (setting) return { ...apart, says: say`${apart.says}: ${setting.says}` };
  if (first.reception.key !== reception.key)
    return {
      ...apart,
      says: say`${apart.says}, since their keys differ: ${name.key(node, first.reception.key)} and ${name.key(node, reception.key)}`,
    };
  const moved = [first, second]
    .map((each) => otherTime(sides[each.reception.input]!, heldAt(each)))
    .find(Boolean);
  if (moved) return { ...apart, says: say`${apart.says}: ${moved.says}` };
  const kept = reader.entryOf(first.reception);
  const last = kept && reader.entry(reader.successorsOf(kept.id).at(-1)!);
  if (!last || last.closed > reception.frame) return { ...apart, weak: true };
  const how =
    last.closing === Closing.Crashed
      ? say`was ${toned('dropped', 'lost')} from ${node.name} in the crash`
      : say`was ${toned('dropped', 'let go')} by ${node.name}`;
  return about(
    first,
    say`${how} at ${name.at(last.closed)}, before ${name.record(reception.record)} came at ${name.at(reception.frame)}`,
  );
}

/** Why a side has no pane of a window at all. */
function withoutPane(held: Held, pane: Firing, members: Held[], party: Party): Lead | undefined {
  const leads: Lead[] = [];
  for (const member of members) {
    const { arrivals, lead } = search(member, party);
    const arrival = arrivals.at(-1);
    if (!arrival) leads.push(...(lead ? [lead] : []));
    else if (isRejected(arrival.reception)) leads.push(about(arrival, endingOf(arrival)));
    else {
      // If the window is there, why it gave nothing matters more than a row that it missed.
      const own = windowOf(arrival, held, pane);
      if (own !== undefined) return unfired(arrival, own, held, pane);
      const other = elsewhere(arrival, member, held);
      if (other) leads.push(other);
    }
  }
  return leads.find(({ weak }) => !weak) ?? leads[0];
}

/** The window with the key and bounds of a pane's, among those that held a record. */
function windowOf({ run, reception }: Arrival, held: Held, { entry }: Firing): number | undefined {
  const reader = run.of(reception.node);
  if (identity(run.keys.valuesOf(reception.key)) !== identity(held.run.keys.valuesOf(entry.key)))
    return undefined;
  return reader
    .writesOf(reception)
    .flatMap((write) => reader.successorsOf(reader.writes.entry.at(write)))
    .findLast((id) => reader.entries.start.at(id) === entry.start && reader.entries.end.at(id) === entry.end);
}

function unfired(arrival: Arrival, window: number, held: Held, pane: Firing): Lead | undefined {
  const { party, run, reception } = arrival;
  const { node } = reception;
  const [reader, name] = [run.of(node), namingOf(run)];
  const entry = reader.entry(window);
  const lead = (predicate: ReturnType<typeof say>): Lead => ({
    party,
    run,
    says: say`${name.window(node, entry)} ${predicate}`,
    mark: { kind: 'entry', node: node.id, entry: window },
  });
  if (entry.closing === Closing.Merged) {
    const merged = lead(
      say`grew to ${name.span(reader.entry(reader.successorsOf(window).at(-1)!))} before it had fired`,
    );
    return held.run.of(pane.node).entries.closing.at(pane.entry.id) === Closing.Merged
      ? {
          ...merged,
          says: say`${merged.says}, while on ${held.party.title} it fired first and that pane stands`,
        }
      : { ...merged, weak: true, behind: otherSession(arrival, held) };
  }
  if (entry.closing === Closing.Crashed)
    return lead(
      say`was ${toned('dropped', 'lost')} in the crash at ${name.at(entry.closed)}, before it had fired`,
    );
  if (isSaved(arrival)) return leftBehind(arrival);
  if (entry.closing === Closing.Expired)
    return lead(say`was removed at ${name.at(entry.closed)} without having fired`);
  if (isWatermarkDriven(node) && Number.isFinite(entry.due))
    return lead(stillWaits(stepAt(run, run.frames.last), node, entry));
  return lead(say`${toned('late', 'has not fired')} at ${node.name} when the run ends`);
}

/** A session's bounds follow from its rows, so the root is a row that only one of two sessions has. */
export function otherSession({ party, run, reception }: Arrival, held: Held): Lead['behind'] {
  const { node } = reception;
  const pane =
    holdsSessions(node) && !otherSetting({ party, run }, node, held)
      ? [...sendingsOf(run, reception)].at(-1)
      : undefined;
  return pane && [held, { party, run, record: pane.record, into: node.outputs[0]?.to ?? node }];
}

/** That a record which a window node took is in other windows than the one in question. */
export function elsewhere(arrival: Arrival, member: Held, held: Held): Lead | undefined {
  const { run, reception } = arrival;
  const { node, record, fate } = reception;
  const reader = run.of(node);
  const name = namingOf(run);
  if (fate === Fate.Partial && !otherSetting(arrival, node, held))
    return about(
      arrival,
      say`came ${toned('late', 'too late')} for ${name.window(node, held.run === run ? held.run.paneOf(held.record)!.entry : { ...held.run.paneOf(held.record)!.entry, key: reception.key })}, and joined only its later windows`,
    );
  const windows = reader
    .writesOf(reception)
    .map((write) => reader.entry(reader.successorsOf(reader.writes.entry.at(write)).at(-1)!));
  if (windows.length === 0) return undefined;
  const where = windows.length > 1 ? `${windows.length} other windows` : name.window(node, windows[0]!);
  const came =
    node.time.domain === 'processing' ? `reached ${node.name} at ${name.at(reception.frame)}, and ` : '';
  const lead = about(arrival, say`${came}went into ${where}`);
  const root =
    otherSetting(arrival, node, held) ??
    (run.records.sourceOf(run.records.origin(record)) ? editedRow : otherTime)(member, heldAt(arrival), 'it');
  return root
    ? { ...lead, says: say`${lead.says}: ${root.says}` }
    : { ...lead, weak: true, behind: otherSession(arrival, held) };
}
