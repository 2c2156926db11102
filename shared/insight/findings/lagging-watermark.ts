import { formatDuration, roughDuration } from '../../base/duration';
import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { isBounded, type WatermarkNode } from '../../nodes/watermark/type';
import { clocksOf, laneName, lastHeard } from '../../query/lanes';
import { delayAt, heldBackBetween, type GraphNode } from '../../schema/graph';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { holderOf } from '../../trace/reader/watermarks';
import { PATIENCE, reachOfNode, waitingNoun, watermarkReaders } from './stalls';

const LAST_RECORDS = 50;

/** How far event time had come in the last records of a node. A few from the future do not count. */
function frontOf(run: Run, node: GraphNode): number {
  const last = run.of(node).received.record.view().slice(-LAST_RECORDS);
  const times = Float64Array.from(last, (record) => run.records.time(record)).sort();
  return times[Math.floor(0.8 * (times.length - 1))] ?? -Infinity;
}

export interface Lag {
  clock: WatermarkNode;
  /** Whether the clock ignores the rows as too far ahead. If not, their own times are behind. */
  ignores: boolean;
  cause: string;
  /** Those that event time has long passed, earliest due first. */
  entries: number[];
}

/** A watermark that stays far behind although the lane that holds it has rows to the end. */
export function lagAt(run: Run, node: GraphNode): Lag | undefined {
  const patience = PATIENCE * reachOfNode(node);
  const held = Math.max(0, ...clocksOf(node).map((each) => heldBackBetween(each, node)));
  const overdue = frontOf(run, node) - delayAt(node) - held - patience;
  const { due } = run.of(node).entries;
  const entries = endOfInput(run, node).waiting.filter((entry) => due.at(entry) < overdue);
  if (entries.length === 0) return undefined;
  const lane = holderOf(run, node, lastInputFrame(run));
  const { node: clock } = lane;
  const heard = isBounded(clock) && lastHeard(run, lane, Infinity);
  if (!heard || run.arrivals[1] - heard.at > reachOfNode(node)) return undefined;

  const name = namingOf(run);
  const { maxAhead = Infinity } = clock.settings;
  const time = run.records.time(heard.record);
  const last = `its last, ${name.record(heard.record)}, is dated ${name.time(time)}`;
  const rows = `${laneName(run, lane)} has rows to the end, but ${last}`;
  if (time - heard.at > maxAhead) {
    const cause = `${rows}, ${roughDuration(time - heard.at)} ahead of the clock, and ${clock.name} heeds no row that is over ${formatDuration(maxAhead)} ahead (max ahead)`;
    return { clock, ignores: true, cause, entries };
  }
  const behind = frontOf(run, node) - time;
  return behind > patience
    ? { clock, ignores: false, cause: `${rows}, ${roughDuration(behind)} behind the others`, entries }
    : undefined;
}

export const laggingWatermark: Detector = (run) =>
  watermarkReaders(run).flatMap((node) => {
    const lag = lagAt(run, node);
    if (!lag) return [];
    const { cause, entries } = lag;
    return {
      code: 'lagging-watermark',
      severity: 'warning',
      node: node.id,
      message: `The watermark does not keep up with the rows, and holds back ${count(entries.length, waitingNoun(node))} at ${node.name}: ${cause}.`,
      frame: lastInputFrame(run),
      mark: { kind: 'entry', node: node.id, entry: entries[0]! },
      amount: entries.length,
    };
  });
