import { roughDuration } from '../../base/duration';
import { firstIndex } from '../../base/search';
import { capitalise, count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import {
  canGoIdle,
  isEmpty,
  laneName,
  lanesInto,
  trafficOf,
  type Lane,
  type Traffic,
} from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { frameReaching } from '../../trace/reader/watermarks';
import { finalStall, reachOfNode, stallAt, waitingNoun, watermarkReaders, type Stall } from './stalls';

const SILENCES_TRIED = 50;

interface Silence {
  lane: Lane;
  length: number;
  /** The record that ended it, and when that came. */
  record: number;
  until: number;
  /** The longest wait for a record that is normal in this lane. Infinity if this one is. */
  usual: number;
}

/** Strides by `reach`, so that a busy lane's million records are not read one by one. */
function hasGap(traffic: Traffic, start: number, reach: number): boolean {
  for (let next = 0, time = start; next < traffic.length; time = traffic.at(next - 1)) {
    const limit = time + reach;
    if (traffic.at(next) > limit) return true;
    next = firstIndex(next, traffic.length, (index) => traffic.at(index) > limit);
  }
  return false;
}

/** A lane's silences that are longer than `reach`. They are odd if they are few, and stand well clear of its other gaps. */
function silencesOf(run: Run, lane: Lane, reach: number): Silence[] {
  const traffic = trafficOf(run, lane);
  if (!hasGap(traffic, run.arrivals[0], reach)) return [];
  const long: Omit<Silence, 'usual'>[] = [];
  let [before, longestShort] = [run.arrivals[0], 0];
  for (let index = 0; index < traffic.length; index++) {
    const until = traffic.at(index);
    const length = until - before;
    if (length > reach) long.push({ lane, length, record: traffic.record(index), until });
    else if (length > longestShort) longestShort = length;
    before = until;
  }
  long.sort((a, b) => b.length - a.length);
  for (let odd = Math.min(long.length, Math.floor(Math.sqrt(traffic.length))); odd > 0; odd--) {
    const usual = long[odd]?.length ?? longestShort;
    // Where long gaps are a habit, chance alone often makes one twice the next.
    if (long[odd - 1]!.length > usual * (usual > reach ? 3 : 2))
      return long.map((silence, rank) => ({ ...silence, usual: rank < odd ? usual : Infinity }));
  }
  return long.map((silence) => ({ ...silence, usual: Infinity }));
}

export interface PastStall extends Stall {
  silence: Silence;
  /** Its last frame and instant. */
  frame: number;
  now: number;
  /** How long the first entry had waited by then, since the other lanes passed it. */
  held: number;
}

function stallDuring(run: Run, node: GraphNode, silence: Silence): PastStall | undefined {
  const { frames } = run;
  const last = frames.upTo(silence.until - 1);
  const { started, crashed } = run.attemptAt(last);
  // While the job is down, no lane is to blame.
  const [frame, now] = last < crashed ? [last, silence.until - 1] : [crashed - 1, frames.at.at(crashed) - 1];
  const { entries, watermark } = run.of(node);
  const { value } = watermark.at(frame);
  const waiting = entries
    .heldAt(frame)
    .filter((entry) => entries.due.at(entry) > value)
    .sort((a, b) => entries.due.at(a) - entries.due.at(b));
  const stall = stallAt(run, node, { frame, now, waiting });
  const isOwn = ({ log }: Lane): boolean => log === silence.lane.log;
  if (!stall?.lanes.some(isOwn)) return undefined;

  const own = stall.entries.filter((entry) => entries.due.at(entry) > silence.lane.log.at(frame).value);
  const from = Math.max(started, entries.opened.at(own[0]!));
  const passed = stall.others.lanes.map(({ log }) => frameReaching(run, log, entries.due.at(own[0]!), from));
  const held = now + 1 - frames.at.at(Math.max(from, ...passed.filter((each) => each <= frame)));
  // When all lanes pause together, one of them is always the last to come back.
  if (held <= reachOfNode(node) / 4) return undefined;
  return {
    ...stall,
    lanes: stall.lanes.filter((lane) => !isOwn(lane)),
    entries: own,
    silence,
    frame,
    now,
    held,
  };
}

/** The longest silence that held a node's windows or rows back, and then let them go. */
export function pastStallAt(run: Run, node: GraphNode): PastStall | undefined {
  const lanes = lanesInto(run, node);
  const firm = lanes.filter((lane) => !canGoIdle(lane));
  if (lanes.length < 2 || run.of(node).entries.length === 0 || firm.some((lane) => isEmpty(run, lane)))
    return undefined;
  const silences = firm.flatMap((lane) => silencesOf(run, lane, reachOfNode(node)));
  for (const silence of silences.sort((a, b) => b.length - a.length).slice(0, SILENCES_TRIED)) {
    const stall = stallDuring(run, node, silence);
    if (stall && !finalStall(run, node)?.entries.includes(stall.entries[0]!)) return stall;
  }
  return undefined;
}

export const pastStall: Detector = (run) =>
  watermarkReaders(run).flatMap((node) => {
    const stall = pastStallAt(run, node);
    if (!stall) return [];
    const { silence, lanes, entries, held, frame } = stall;
    const naming = namingOf(run);
    const also = lanes.map((lane) => laneName(run, lane));
    const holds = `held back${also.length > 0 ? ` (with ${list(also, 'and', 3)})` : ''} ${count(entries.length, waitingNoun(node))}`;
    return {
      code: 'past-stall',
      // A partition that is always sparse costs time too, but that is no incident.
      severity: held > Math.max(reachOfNode(node) / 2, silence.usual) ? 'warning' : 'notice',
      node: node.id,
      message: `${capitalise(laneName(run, silence.lane))} had no data for ${roughDuration(silence.length)}, until ${naming.record(silence.record)} came at ${naming.time(silence.until)}, and cannot go idle, so it ${holds} at ${node.name} that the others had passed, ${entries.length > 1 ? 'the first ' : ''}for ${roughDuration(held)}.`,
      frame,
      mark: { kind: 'entry', node: node.id, entry: entries[0]! },
      amount: entries.length,
    };
  });
