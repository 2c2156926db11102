import { memo } from '../base/memo';
import { identity } from '../base/values';
import { holdsSessions, type GraphNode } from '../schema/graph';
import { holdsGroups } from '../trace/reader/folds';
import type { Run } from '../trace/reader/run';

/**
 * What a record is about, whatever its values. A replay makes new records, and this is how to tell that one
 * stands for another. It is the same in every run with that node and those rows.
 */
export interface Subject {
  /** A source row, a pair, or for a pane or a group's result, its node and key. */
  name: string;
  /** A pane's window; all time for anything else. */
  start: number;
  end: number;
  /** Whether a replay can give its window other bounds: a session's, or one in processing time. */
  drifts?: 'session' | 'clock';
}

export const ALL_TIME = { start: -Infinity, end: Infinity };

export function subjectOf(run: Run, record: number): Subject {
  const [subject, parts] = [subjectOfOrigin(run, record), run.records.parts(record)];
  return parts.length === 0 ? subject : { ...subject, name: subject.name + identity(parts) };
}

/** By node and key. */
const namesIn = memo(({ graph }: Run): string[][] => graph.nodes.map(() => []));

/** The name of a node's results for a key. */
export function keyNameOf(run: Run, node: GraphNode, key: number): string {
  return (namesIn(run)[node.index]![key + 1] ??= node.id + identity(run.keys.valuesOf(key)));
}

function subjectOfOrigin(run: Run, record: number): Subject {
  const { records } = run;
  const origin = records.origin(record);
  if (records.sourceOf(origin)) return { name: String(origin), ...ALL_TIME };
  const node = run.makerOf(origin);
  const isGroup = holdsGroups(node);
  const entry = isGroup || records.pane(origin) ? run.of(node).firingOf(origin)?.entry : undefined;
  if (!entry) {
    // An enriched row is the same result whichever version it met.
    const sides = records.parents(origin).slice(0, node.type.state?.looksUp ? 1 : undefined);
    const names = sides.map((side) => exactName(subjectOf(run, side)));
    return { name: `${node.id}(${names.join()})`, ...ALL_TIME };
  }
  const { key, start, end, ordinal = '' } = entry;
  const name = keyNameOf(run, node, key);
  if (isGroup) return { name, ...ALL_TIME };
  return {
    name: name + ordinal,
    start,
    end,
    drifts: node.time.domain === 'processing' ? 'clock' : holdsSessions(node) ? 'session' : undefined,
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
