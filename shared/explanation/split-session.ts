import { count } from '../base/words';
import type { Finding } from './finding';
import { namingOf } from './naming';
import { holdsSessions, type GraphNode } from '../schema/graph';
import { NEVER } from '../trace/frames';
import { NO_ENTRY } from '../trace/logs/entries';
import type { Run } from '../trace/reader/run';

/** How many of a key's sessions are looked back over, which bounds the work on a shuffled file. */
const LOOK_BACK = 256;

interface Split {
  /** The session that had been removed. */
  removed: number;
  /** The one that would have merged with it. */
  second: number;
}

/** Sessions of one key merge if they overlap or touch, so two that still do were never held together. */
function splitsAt(run: Run, node: GraphNode): Split[] {
  if (!holdsSessions(node) || node.time.domain !== 'event') return [];
  if (run.graph.run.engine === 'batch') return [];
  const log = run.of(node);
  const { key, start, end, opened, closed, length } = log.entries;

  const newest = new Int32Array(run.keys.count + 1).fill(NO_ENTRY);
  const reach = new Float64Array(run.keys.count + 1).fill(-Infinity);
  const before = new Int32Array(length);
  const splits: Split[] = [];
  for (let entry = 0; entry < length; entry++) {
    if (!log.isFinal(entry) || log.undoneAt(closed.at(entry)) !== NEVER) continue;
    const slot = key.at(entry) + 1;
    let other = start.at(entry) <= reach[slot]! ? newest[slot]! : NO_ENTRY;
    for (let steps = 0; other !== NO_ENTRY && steps < LOOK_BACK; steps++, other = before[other]!) {
      const touch = start.at(entry) <= end.at(other) && start.at(other) <= end.at(entry);
      if (!touch || closed.at(other) > opened.at(entry)) continue;
      splits.push({ removed: other, second: entry });
      break;
    }
    before[entry] = newest[slot]!;
    newest[slot] = entry;
    reach[slot] = Math.max(reach[slot]!, end.at(entry));
  }
  return splits;
}

/** The index into `writes` of the row that would have joined the two halves. */
function bridgeOf(run: Run, node: GraphNode, { removed, second }: Split): number | undefined {
  const { entries, writes } = run.of(node);
  const members = new Set(writes.members(entries.lastWrite.at(second)));
  const last = entries.lastWrite.at(second);
  for (let write = writes.frame.countUpTo(entries.closed.at(removed) - 1); write <= last; write++) {
    const record = writes.recordOf(write);
    const own = members.has(record) || (record >= 0 && writes.entry.at(write) === second);
    if (own && run.records.time(record) <= entries.end.at(removed)) return write;
  }
  return undefined;
}

export function splitSession(run: Run, node: GraphNode): Finding[] {
  const splits = splitsAt(run, node);
  if (splits.length === 0) return [];
  const naming = namingOf(run);
  const reader = run.of(node);
  const { entries, writes } = reader;
  const { removed, second } = splits[0]!;
  const bridge = bridgeOf(run, node, splits[0]!);
  const row = bridge === undefined ? 'a row' : naming.record(writes.recordOf(bridge));
  const frame = bridge === undefined ? entries.opened.at(second) : writes.frame.at(bridge);
  const split =
    splits.length > 1 ? `${count(splits.length, 'session')} were split` : 'A session came out as two';
  return [
    {
      code: 'split-session',
      severity: 'warning',
      node: node.id,
      message: `${split} at ${node.name}: ${row} was within the gap of ${naming.window(node, reader.entry(removed))} but came at ${naming.at(frame)}, after that was removed at ${naming.at(entries.closed.at(removed))}, and so went into session ${naming.span(reader.entry(second))}.`,
      frame,
      mark: { kind: 'entry', node: node.id, entry: second },
      amount: splits.length,
    },
  ];
}
