import { count } from '../base/words';
import type { GraphNode } from '../schema/graph';
import { Closing } from '../trace/decisions';
import { markOf } from '../trace/mark';
import type { Run } from '../trace/reader/run';
import type { Finding } from './finding';
import { namingOf } from './naming';

/** The findings of a node that keeps records, if it goes by processing time. */
export function byArrival(run: Run, node: GraphNode): Finding[] {
  return node.time.domain === 'processing' ? [dependsOnLag(run, node), ...lostAtTheEnd(run, node)] : [];
}

function dependsOnLag(run: Run, node: GraphNode): Finding {
  const reader = run.of(node);
  const newest = new Map<number, number>();
  const behind: number[] = [];
  for (let index = 0; index < reader.received.length; index++) {
    const [key, time] = [reader.received.key.at(index), run.records.time(reader.received.record.at(index))];
    if (time < (newest.get(key) ?? -Infinity)) behind.push(index);
    else newest.set(key, time);
  }
  const first = reader.received.length > 0 ? reader.reception(behind[0] ?? 0) : undefined;
  const shown =
    behind.length > 0
      ? `: here ${count(behind.length, 'record')}, from ${namingOf(run).record(first!.record)} on, came after a newer one${node.key ? ' of the same key' : ''}`
      : '';
  return {
    code: 'processing-time-window',
    severity: 'warning',
    node: node.id,
    message: `${node.name} goes by processing time, so lag or a replay can change its results${shown}.`,
    frame: first?.frame ?? 0,
    mark: first && markOf(first),
  };
}

/** The records that waited for a timer when the job ended. */
function lostAtTheEnd(run: Run, node: GraphNode): Finding[] {
  const reader = run.of(node);
  const closings = reader.entries.closing.view();
  const amount = closings.filter((closing) => closing === Closing.Abandoned).length;
  if (amount === 0) return [];
  const [first, name] = [reader.entry(closings.indexOf(Closing.Abandoned)), namingOf(run)];
  return [
    {
      code: 'lost-results',
      severity: 'warning',
      node: node.id,
      message: `${node.name} lost ${count(amount, 'record')} when the job ended at ${name.at(first.closed)}: the drain fires no timer in processing time, and ${name.record(first.record)} was to leave a millisecond after it came.`,
      frame: first.closed,
      mark: { kind: 'entry', node: node.id, entry: first.id },
      amount,
    },
  ];
}
