import { MINUTE, roughDuration } from '../../base/duration';
import { firstIndex } from '../../base/search';
import { count } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import { combine } from '../../operator/combine';
import {
  canGoIdle,
  clocksOf,
  hasNoPartition,
  lanesInto,
  isSurelyBusy,
  lastHeard,
  trafficOf,
  type Lane,
} from '../../query/lanes';
import {
  heldBackBetween,
  holdsWindows,
  isStateful,
  isWatermarkDriven,
  type GraphNode,
} from '../../schema/graph';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { frameReaching } from '../../trace/reader/watermarks';

// What the findings on silent partitions and subtasks share.

/** How long a silence a node takes in its stride. */
export const reachOfNode = (node: GraphNode): number => node.time.windows?.length ?? MINUTE;

/** To wait for this many times that is patience. More is a stall. */
export const PATIENCE = 2;

/** The nodes whose windows or rows go by Flink's watermark. */
export function watermarkReaders({ graph }: Run): GraphNode[] {
  if (graph.run.engine !== 'flink') return [];
  return graph.nodes.filter((node) =>
    holdsWindows(node) ? isWatermarkDriven(node) : isStateful(node) && node.time.domain === 'event',
  );
}

/** Those that a watermark node feeds, if their state ever had a time for the watermark to reach. */
export function waitersOn(run: Run, clock: GraphNode): GraphNode[] {
  return watermarkReaders(run).filter((node) => {
    const { due, expires } = run.of(node).entries;
    return (
      clocksOf(node).includes(clock) && [expires, due].some((times) => times.view().some(Number.isFinite))
    );
  });
}

/** What a node's entries are called while they wait. */
export const waitingNoun = (node: GraphNode): string => (holdsWindows(node) ? 'window' : 'row');

export interface Stall {
  /** The furthest behind first. */
  lanes: Lane[];
  /** The lanes that are not silent, and where the watermark would be with only them. */
  others: { lanes: Lane[]; watermark: number };
  /** The windows or rows that only the silent lanes hold back, earliest due first. */
  entries: number[];
}

interface Moment {
  frame: number;
  /** The time up to which silences are measured. */
  now: number;
  /** The time up to which records count, if that is later: they may reach a node after the last has arrived. */
  heardBy?: number;
  /** The node's entries that are not due yet, earliest due first. */
  waiting: readonly number[];
  /** The lanes that may be to blame. By default, those that cannot go idle. */
  isSuspect?: (lane: Lane) => boolean;
}

/** The silent lanes that hold back some of a node's waiting entries at a frame. A subtask that has no partition and cannot go idle is another matter. */
function stallAt(
  run: Run,
  node: GraphNode,
  { frame, now, heardBy = now, waiting, isSuspect = (lane) => !canGoIdle(lane) }: Moment,
): Stall | undefined {
  const all = lanesInto(run, node).filter((lane) => !hasNoPartition(run, lane) || canGoIdle(lane));
  if (all.length < 2 || waiting.length === 0) return undefined;

  const lanes = all.map((lane) => {
    const { value, idle } = lane.log.at(frame);
    const heard = lastHeard(run, lane, heardBy);
    return {
      ...lane,
      watermark: value - heldBackBetween(lane.node, node),
      idle,
      heard: heard?.at ?? -Infinity,
    };
  });
  // The lane heard last is what the silent ones are behind, even if another source went on for longer.
  const latest = lanes.reduce((at, lane) => Math.max(at, lane.heard), -Infinity);
  const isSilent = (lane: (typeof lanes)[number]): boolean =>
    isSuspect(lane) && !lane.idle && lane.heard < latest && now - lane.heard > reachOfNode(node);
  const others = lanes.filter((lane) => !isSilent(lane) && lane.watermark > -Infinity);
  const watermark = combine(others);
  const silent = lanes.filter(isSilent).sort((a, b) => (a.watermark < b.watermark ? -1 : 1));

  const { due } = run.of(node).entries;
  const holds = (lane: (typeof lanes)[number], entry: number): boolean => lane.watermark < due.at(entry);
  const entries = waiting.filter(
    (entry) => due.at(entry) <= watermark && silent[0] && holds(silent[0], entry),
  );
  if (entries.length === 0) return undefined;
  return {
    lanes: silent.filter((lane) => holds(lane, entries.at(-1)!)),
    others: { lanes: others, watermark },
    entries,
  };
}

/** The stall that a node is in when the input ends. */
export function finalStall(run: Run, node: GraphNode): Stall | undefined {
  const { frame, waiting } = endOfInput(run, node);
  // The drain has passed the lanes that lie upstream by the time that it reaches the node.
  return stallAt(run, node, {
    frame: Math.min(frame, lastInputFrame(run)),
    now: run.arrivals[1],
    heardBy: Infinity,
    waiting,
  });
}

/** Whether a lane is ever silent for longer than `reach`. It strides by that, so a busy lane's records are not read one by one. */
export function hasGap(run: Run, lane: Lane, reach: number): boolean {
  if (isSurelyBusy(run, lane, reach)) return false;
  const [traffic, [first, last]] = [trafficOf(run, lane), run.arrivals];
  let time = first;
  for (let next = 0; next < traffic.length; time = traffic.at(next - 1)) {
    const limit = time + reach;
    if (traffic.at(next) > limit) return true;
    next = firstIndex(next, traffic.length, (index) => traffic.at(index) > limit);
  }
  return last - time > reach;
}

/** A stall that one lane has a part in. Its `lanes` are the other silent ones. */
export interface HeldStall extends Stall {
  /** Its last frame and instant. */
  frame: number;
  now: number;
  /** How long the first entry had waited by then, since the other lanes passed it. */
  held: number;
}

/** What a silent lane held back just before an instant. */
export function stallUntil(
  run: Run,
  node: GraphNode,
  lane: Lane,
  until: number,
  isSuspect?: Moment['isSuspect'],
): HeldStall | undefined {
  const { frames } = run;
  const last = frames.upTo(until - 1);
  const { started, crashed } = run.attemptAt(last);
  // While the job is down, no lane is to blame.
  const [frame, now] = last < crashed ? [last, until - 1] : [crashed - 1, frames.at.at(crashed) - 1];
  const { entries, watermark } = run.of(node);
  const { value } = watermark.at(frame);
  const waiting = entries
    .heldAt(frame)
    .filter((entry) => entries.due.at(entry) > value)
    .sort((a, b) => entries.due.at(a) - entries.due.at(b));
  const stall = stallAt(run, node, { frame, now, waiting, isSuspect });
  const isOwn = ({ log }: Lane): boolean => log === lane.log;
  if (!stall?.lanes.some(isOwn)) return undefined;

  const neededOf = (each: Lane, entry: number): number =>
    entries.due.at(entry) + heldBackBetween(each.node, node);
  const own = stall.entries.filter((entry) => neededOf(lane, entry) > lane.log.at(frame).value);
  const from = Math.max(started, entries.opened.at(own[0]!));
  const passed = stall.others.lanes.map((each) =>
    frameReaching(run, each.log, neededOf(each, own[0]!), from),
  );
  const held = now + 1 - frames.at.at(Math.max(from, ...passed.filter((each) => each <= frame)));
  return { ...stall, lanes: stall.lanes.filter((each) => !isOwn(each)), entries: own, frame, now, held };
}

/** The part of a finding that tells what a stall held back. `start` leads up to the count. */
export function aboutHold(
  node: GraphNode,
  { entries, held, frame }: HeldStall,
  start: string,
): Omit<Finding, 'code' | 'severity'> {
  return {
    node: node.id,
    message: `${start} ${count(entries.length, waitingNoun(node))} at ${node.name} that the others had passed, ${entries.length > 1 ? 'the first ' : ''}for ${roughDuration(held)}.`,
    frame,
    mark: { kind: 'entry', node: node.id, entry: entries[0]! },
    amount: entries.length,
  };
}
