import { roughDuration } from '../../base/duration';
import { capitalise, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { cannotGoIdle } from '../../explanation/script-words';
import {
  canGoIdle,
  hasNoPartition,
  laneName,
  lanesInto,
  pastSieve,
  trafficOf,
  type Lane,
} from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import {
  aboutHold,
  finalStall,
  hasGap,
  reachOfNode,
  stallUntil,
  watermarkReaders,
  type HeldStall,
} from './stalls';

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

/** A lane's silences that are longer than `reach`. They are odd if they are few, and stand well clear of its other gaps. */
function silencesOf(run: Run, lane: Lane, reach: number): Silence[] {
  if (!hasGap(run, lane, reach)) return [];
  const traffic = trafficOf(run, lane);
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

/** The longest silence that held a node's windows or rows back, and then let them go. */
export function pastStallAt(run: Run, node: GraphNode): (HeldStall & { silence: Silence }) | undefined {
  const lanes = lanesInto(run, node);
  const firm = lanes.filter((lane) => !canGoIdle(lane));
  if (lanes.length < 2 || run.of(node).entries.length === 0 || firm.some((lane) => hasNoPartition(run, lane)))
    return undefined;
  const silences = firm.flatMap((lane) => silencesOf(run, lane, reachOfNode(node)));
  for (const silence of silences.sort((a, b) => b.length - a.length).slice(0, SILENCES_TRIED)) {
    const stall = stallUntil(run, node, silence.lane, silence.until);
    // When all lanes pause together, one of them is always the last to come back.
    if (!stall || stall.held <= reachOfNode(node) / 4) continue;
    if (!finalStall(run, node)?.entries.includes(stall.entries[0]!)) return { ...stall, silence };
  }
  return undefined;
}

export const pastStall: Detector = (run) =>
  watermarkReaders(run).flatMap((node) => {
    const stall = pastStallAt(run, node);
    if (!stall) return [];
    const { silence, lanes, held } = stall;
    const naming = namingOf(run);
    const also = lanes.map((lane) => laneName(run, lane));
    const start = `${capitalise(laneName(run, silence.lane))} had no data${pastSieve(silence.lane)} for ${roughDuration(silence.length)}, until ${naming.record(silence.record)} came at ${naming.time(silence.until)}, and ${cannotGoIdle(run)}, so it held back${also.length > 0 ? ` (with ${list(also, 'and', 3)})` : ''}`;
    return {
      code: 'past-stall',
      // A partition that is always sparse costs time too, but that is no incident.
      severity: held > Math.max(reachOfNode(node) / 2, silence.usual) ? 'warning' : 'notice',
      ...aboutHold(node, stall, start),
    };
  });
