import { holdsSessions } from '../schema/graph';
import { NO_KEY } from '../trace/keys';
import type { Reception } from '../trace/reader/node-reader';
import type { Step } from './step';

/** Where a record went: `joined window 12:01–12:02`, `merged 2 sessions into …`. */
export function placing({ run, name }: Step, reception: Reception): string {
  const { node, record, frame } = reception;
  const reader = run.of(node);
  const windows = reader.writesOf(reception).map((write) => reader.entry(reader.writes.entry.at(write)));
  const latest = windows.reduce((a, b) => (b.end > a.end ? b : a));
  const span = name.span(latest);
  if (windows.length > 1) return `joined ${windows.length} windows, the latest ${span}`;
  const opened = latest.opened === frame;
  const parts = opened && holdsSessions(node) ? reader.partsOf(latest.id) : 0;
  if (parts > 0) return `${parts > 1 ? `merged ${parts} sessions into` : 'stretched its session to'} ${span}`;
  const verb = run.records.isRetraction(record) ? 'was subtracted from' : opened ? 'opened' : 'joined';
  return `${verb} ${name.window(node, { ...latest, key: NO_KEY })}`;
}
