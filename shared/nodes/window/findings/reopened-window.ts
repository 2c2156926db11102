import { count } from '../../../base/words';
import { clockOf } from '../../../explanation/clock-words';
import type { Finding } from '../../../explanation/finding';
import { namingOf } from '../../../explanation/naming';
import { holdsSessions, isWatermarkDriven } from '../../../schema/graph';
import { Closing } from '../../../trace/decisions';
import { NEVER } from '../../../trace/frames';
import { NO_ENTRY } from '../../../trace/logs/entries';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** A checkpoint saves no watermark, so a restored job takes an old row as on time, and builds its window anew. */
export function reopenedWindow(run: Run, node: WindowNode): Finding[] {
  if (run.attempts.length === 1 || holdsSessions(node) || !isWatermarkDriven(node)) return [];
  const reader = run.of(node);
  const { key, start, end, opened, closed, closing, restoredFrom, length } = reader.entries;
  const removed = new Map<string, number>();
  const reopened = new Map<number, number>();
  for (let entry = 0; entry < length; entry++) {
    // After many restarts most entries are copies, of windows that were never removed.
    if (closing.at(entry) !== Closing.Expired && restoredFrom.at(entry) !== NO_ENTRY) continue;
    const place = `${key.at(entry)} ${start.at(entry)} ${end.at(entry)}`;
    const earlier = removed.get(place);
    if (earlier === undefined) {
      if (closing.at(entry) === Closing.Expired && reader.undoneAt(closed.at(entry)) === NEVER)
        removed.set(place, entry);
    } else if (!reopened.has(earlier)) reopened.set(earlier, entry);
  }
  const [first] = reopened;
  if (!first) return [];
  const [[earlier, entry], name] = [first, namingOf(run)];
  return [
    {
      code: 'reopened-window',
      severity: 'warning',
      node: node.id,
      message: `${count(reopened.size, 'window')} at ${node.name} began again from nothing after a restart: ${name.window(node, reader.entry(earlier))} had been removed at ${name.at(closed.at(earlier))}, but an old row opened it at ${name.at(opened.at(entry))}, before ${clockOf(run).name} had caught up.`,
      frame: opened.at(entry),
      mark: { kind: 'entry', node: node.id, entry },
      amount: reopened.size,
    },
  ];
}
