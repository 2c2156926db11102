import { identity } from '../base/values';
import { enrich } from '../nodes/enrich/type';
import { window } from '../nodes/window/type';
import { isA } from '../schema/graph';
import type { Run } from '../trace/run';

/**
 * What a record is about, whatever its values. A replay makes new records, and this is how to tell that one
 * stands for another. It is the same in every run with that node and those rows.
 */
export interface Subject {
  /** A source row, a pair, or for a pane, its node and key. */
  name: string;
  /** A pane's window; all time for anything else. */
  start: number;
  end: number;
  /** Whether a replay can give its window other bounds: a session's, or one in processing time. */
  drifts?: 'session' | 'clock';
}

const ALL_TIME = { start: -Infinity, end: Infinity };

export function subjectOf(run: Run, record: number): Subject {
  const { records, graph, logs, keys } = run;
  const origin = records.origin(record);
  if (records.sourceOf(origin)) return { name: String(origin), ...ALL_TIME };
  const node = graph.nodes[records.nodeOf(origin)]!;
  if (!isA(node, window)) {
    // An enriched row is the same result whichever version it met.
    const sides = records.parents(origin).slice(0, isA(node, enrich) ? 1 : 2);
    const names = sides.map((side) => exactName(subjectOf(run, side)));
    return { name: `${node.id}(${names.join()})`, ...ALL_TIME };
  }
  const log = logs[node.index]!;
  const entry = log.panes.entry.at(log.paneIndex(origin));
  const { time, window: shape } = node.settings;
  return {
    name: `${node.id}${identity(keys.valuesOf(log.entries.key.at(entry)))}`,
    start: log.entries.start.at(entry),
    end: log.entries.end.at(entry),
    drifts: time === 'processing' ? 'clock' : shape.kind === 'session' ? 'session' : undefined,
  };
}

/** Equal only for the same row, pair or window. */
export function exactName({ name, start, end }: Subject): string {
  return start === -Infinity ? name : `${name}@${start}:${end}`;
}

/** A set in which a session finds those that it merged with or split from, and a processing-time window any of its key. */
export class Subjects<Item> {
  private readonly groups = new Map<string, { subject: Subject; item: Item }[]>();

  add(subject: Subject, item: Item): void {
    const group = this.groups.get(groupName(subject));
    if (group) group.push({ subject, item });
    else this.groups.set(groupName(subject), [{ subject, item }]);
  }

  /** The first item that is about the same thing. */
  find(wanted: Subject): Item | undefined {
    return this.groups
      .get(groupName(wanted))
      ?.find(({ subject }) => wanted.drifts !== 'session' || overlap(subject, wanted))?.item;
  }
}

const groupName = (subject: Subject): string => (subject.drifts ? subject.name : exactName(subject));
const overlap = (a: Subject, b: Subject): boolean => a.start < b.end && b.start < a.end;
