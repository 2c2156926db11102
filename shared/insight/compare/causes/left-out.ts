import { say, toned } from '../../../base/sentence';
import { failureAt, failureNoun } from '../../../explanation/failure-words';
import { namingOf } from '../../../explanation/naming';
import { hopsOf } from '../../../query/way';
import { holdsSessions, holdsWindows } from '../../../schema/graph';
import { Closing } from '../../../trace/decisions';
import type { Firing } from '../../../trace/reader/node-reader';
import { isRejected, outcomeAt, sendingsOf } from '../../../trace/reader/outcome';
import { windowId } from '../counterparts';
import { inOtherBatch } from './batches';
import { follow, isSaved, leftBehind, lostOn } from './follow';
import { about, endingOf, nameOf, type Arrival, type Held, type Lead } from './lead';
import { otherSetting } from './nodes';
import { search } from './search';
import { elsewhere } from './windows';

/** Why a side's result, which left its node in a firing, lacks a record that the other side's has. */
export function leftOut(member: Held, whole: Held, lacking: Held, firing: Firing): Lead | undefined {
  const { arrivals, lead } = search(member, lacking.party);
  const arrival = arrivals.at(-1);
  if (!arrival) return lead;
  const { run, reception } = arrival;
  if (isRejected(reception)) return about(arrival, endingOf(arrival));
  if (run !== lacking.run) {
    const later = lacking.party.runs.indexOf(run) > lacking.party.runs.indexOf(lacking.run);
    return later
      ? about(arrival, say`came after the savepoint, and ${nameOf(lacking)} is from before it`)
      : (leftBehind(arrival) ?? firedBefore(arrival, lacking));
  }
  const apart = inOtherBatch(arrival, firing.frame, nameOf(lacking));
  if (apart) return apart;
  const { node } = reception;
  const name = namingOf(run);
  const retractedAt = run.of(run.makerOf(reception.record)).retractedAt(run.records.origin(reception.record));
  if (run.paneOf(reception.record) && retractedAt <= firing.frame)
    return {
      ...about(arrival, say`was ${toned('late', 'taken back')} at ${name.at(retractedAt)}`),
      weak: true,
    };
  return holdsWindows(node)
    ? notInPane(arrival, member, whole, lacking, firing)
    : notInReach(arrival, whole, lacking, firing);
}

/** A savepoint keeps no watermark, so a late row can open a window again that had fired and gone. */
function firedBefore(arrival: Arrival, lacking: Held): Lead | undefined {
  const { run, reception } = arrival;
  const { result } = outcomeAt(run, reception);
  if (!result || !holdsWindows(reception.node) || isSaved(arrival)) return undefined;
  const window = namingOf(lacking.run).window(
    lacking.run.makerOf(lacking.record),
    lacking.run.paneOf(lacking.record)!.entry,
  );
  return about(
    arrival,
    say`is only in the pane of ${namingOf(run).at(result.frame)}; after the savepoint ${window} was ${toned('late', 'begun anew')} without it`,
  );
}

function notInPane(
  arrival: Arrival,
  member: Held,
  whole: Held,
  lacking: Held,
  firing: Firing,
): Lead | undefined {
  const { run, reception } = arrival;
  const { node } = reception;
  const [reader, name, id] = [run.of(node), namingOf(run), windowId(run, firing.entry)];
  const isOwn = (window: number): boolean => windowId(run, reader.entry(window)) === id;
  const holders = reader
    .writesOf(reception)
    .flatMap((write) => reader.successorsOf(reader.writes.entry.at(write)));
  const window = name.window(node, firing.entry);
  if (!holders.some(isOwn)) {
    const other = elsewhere(arrival, member, whole);
    const gone = firing.entry.closing === Closing.Expired && firing.entry.closed < reception.frame;
    if (!other?.weak || !gone || !holdsSessions(node)) return other && { ...other, behind: undefined };
    return {
      ...other,
      behind: undefined,
      says: say`${other.says}, having come after ${window} was removed at ${name.at(firing.entry.closed)}`,
    };
  }
  const panes = [...sendingsOf(run, reception)].map(({ record }) => reader.firingOf(record)!);
  const pane = panes.findLast(({ entry }) => isOwn(entry.id));
  if (pane && pane.record > firing.record) return laterPane(arrival, pane, lacking);
  if (reception.frame > firing.frame)
    return about(
      arrival,
      say`joined ${window} after its pane of ${name.at(firing.frame)}, and ${toned('late', 'no later pane')} has it`,
    );
  const crashed = holders
    .filter(isOwn)
    .map((each) => reader.entry(each))
    .find(({ closing, closed }) => closing === Closing.Crashed && closed < firing.frame);
  // It may have left in a pane of a session that this one grew from.
  const earlier = panes.findLast(({ entry }) => reader.successorsOf(entry.id).includes(firing.entry.id));
  if (earlier && reader.writes.cleared && reader.undoneAt(earlier.frame) > firing.frame)
    return about(
      arrival,
      say`is only in the earlier pane of ${name.at(earlier.frame)}, since ${node.name} ${toned('late', 'discards')} what it has fired`,
    );
  if (crashed)
    return about(
      arrival,
      say`was in ${window} until ${failureAt(run, crashed.closed)} ${toned('dropped', 'lost')} it`,
    );
  if (!pane || pane.entry.id === firing.entry.id) return undefined;
  const crash = run.attemptAt(pane.frame).crashed;
  const when = crash < firing.frame ? `, after ${failureAt(run, crash)},` : '';
  return about(
    arrival,
    say`is only in the pane of ${name.at(pane.frame)}; ${window} was then${when} ${toned('late', 'begun anew')} without it`,
  );
}

/** What kept a pane that has a record from taking the place of one that lacks it. */
function laterPane(arrival: Arrival, pane: Firing, { into, run, record }: Held): Lead | undefined {
  const { arrivals, ends, lost } = follow(
    arrival,
    hopsOf(arrival.run, pane.node, pane),
    into,
    run.records.parts(record),
  );
  const reception = arrivals.at(-1) ?? ends[0];
  if (!reception) return lost[0] && lostOn(arrival, lost[0]);
  const end = { ...arrival, reception };
  const row = nameOf({ run: arrival.run, record: arrival.reception.record });
  return { ...about(end, []), says: say`${row} is only in a later pane, which ${endingOf(end)}` };
}

function notInReach(arrival: Arrival, whole: Held, lacking: Held, firing: Firing): Lead | undefined {
  const { run, reception } = arrival;
  const { node } = reception;
  const [reader, name] = [run.of(node), namingOf(run)];
  const setting = otherSetting(arrival, node, whole);
  const uncounted = say`is not counted for ${nameOf(lacking)}`;
  if (setting) return about(arrival, say`${uncounted}: ${setting.says}`);
  if (reception.key !== firing.entry.key)
    return about(arrival, say`${uncounted}, since it has ${name.key(node, reception.key)}`);
  if (reception.frame > firing.frame)
    return about(
      arrival,
      say`reached ${node.name} only at ${name.at(reception.frame)}, after ${nameOf(lacking)} had left`,
    );
  const kept = reader.entryOf(reception);
  const last = kept && reader.latestOf(kept.id);
  if (!last || last.closed > firing.frame) return undefined;
  const how =
    last.closing === Closing.Crashed
      ? `the ${failureNoun(run, last.closed)} had lost it`
      : `${node.name} had let it go`;
  return about(arrival, say`${uncounted}, since ${how} at ${name.at(last.closed)}`);
}
