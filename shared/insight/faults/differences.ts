import { identityAmong, isIdentical, isSameValue } from '../../base/same-value';
import { identity, type Value } from '../../base/values';
import { deliveriesOf, visibleRows } from '../../nodes/sink/deliveries';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { abandonedAt, repeatsAbout } from '../../query/repeats';
import { ALL_TIME, subjectOf, Subjects, type Subject } from '../../query/subjects';
import type { GraphNode } from '../../schema/graph';
import type { Key } from '../../schema/keys';
import { givesTable } from '../../schema/tables';
import type { Run } from '../../trace/reader/run';
import { rowIdentity } from '../../trace/row-identity';

export const HARMS = ['lost', 'repeated', 'changed'] as const;
export type Harm = (typeof HARMS)[number];

/** A write that a reader sees in the end. */
export interface Seen {
  record: number;
  write: number;
}

/** One result that a crash harmed. */
export interface Difference {
  harm: Harm;
  /** In the run without a crash. */
  before?: Seen;
  /** In the run with one. */
  after?: Seen;
  /** For a repeat with other values, the record that the reader had got first. */
  unlike?: number;
  /** The frame of the run with a crash that shows it. */
  frame: number;
}

/** The writes that a reader cannot tell apart. */
interface Equals {
  index: number;
  seen: Seen[];
  /** Where the first of them is among all that the reader sees. */
  place: number;
}

/** A sink's results in the run without a crash, to hold runs with one against. */
export class Baseline {
  private readonly byContent = new Map<string, Equals>();
  private readonly inOrder: { record: number; equals: Equals }[] = [];
  private readonly textOf: (value: Value) => string;
  /** Whether each run writes all results anew, so that how often one shows depends only on when the runs fall. */
  private readonly restates: boolean;
  readonly results: number;

  constructor(
    readonly run: Run,
    sink: GraphNode,
  ) {
    const rows = visibleRows(run, sink);
    this.results = rows.length;
    this.restates = run.graph.run.engine === 'batch' && run.graph.run.scope === 'all';
    this.textOf = sink.stream.computed
      ? identityAmong(rows.map(({ record }) => run.records.row(record)))
      : identity;
    for (const [place, row] of rows.entries()) {
      const content = this.contentOf(run, row.record);
      const equals = this.byContent.get(content) ?? { index: this.byContent.size, seen: [], place };
      if (equals.seen.push(row) === 1) this.byContent.set(content, equals);
      this.inOrder.push({ record: row.record, equals });
    }
  }

  /** In order of frame. `sink` is the same sink in the graph of `crashed`. */
  differences(crashed: Run, sink: GraphNode): Difference[] {
    const { shown, ended } = deliveriesOf(crashed, sink);
    const rows = visibleRows(crashed, sink);
    const found: Difference[] = [];

    const matched = new Uint32Array(this.byContent.size);
    const equalsOf = this.matcher(crashed);
    const allEquals = rows.map(({ record }) => equalsOf(record));
    const doubtful = rows
      .filter((_, place) => this.restates || !allEquals[place])
      .map(({ record }) => record);
    const repeats = repeatsAbout(crashed, sink, doubtful);
    const { record } = crashed.of(sink).received;
    const unlikeOf = (after: Seen): number | undefined => {
      const first = record.at(repeats.get(after.write)!);
      return isSameValue(crashed.records.row(first), crashed.records.row(after.record)) ? undefined : first;
    };
    const strangers: Seen[] = [];
    for (const [place, after] of rows.entries()) {
      const equals = allEquals[place];
      const isSurplus = equals !== undefined && matched[equals.index]!++ >= equals.seen.length;
      const byLineage = this.restates || !equals;
      if (byLineage ? repeats.has(after.write) : isSurplus) {
        const unlike = byLineage ? unlikeOf(after) : undefined;
        found.push({ harm: 'repeated', before: equals?.seen[0], after, unlike, frame: shown[after.write]! });
      } else if (!equals) strangers.push(after);
    }
    const missing: Seen[] = [];
    for (const { index, seen } of this.byContent.values())
      if (!this.restates || matched[index] === 0)
        for (let at = matched[index]!; at < seen.length; at++) missing.push(seen[at]!);

    const others = subjectsOf(crashed, sink, strangers);
    const aborted = subjectsOf(
      crashed,
      sink,
      Array.from(abandonedAt(crashed, sink), (write) => ({ write, record: record.at(write) })),
    );
    const explained = new Set<Seen>();
    let all: Subjects<Seen> | undefined;
    for (const before of missing) {
      const subject = subjectAt(this.run, sink, before.record);
      // A backlog skips early and late panes, and an outage a run. The window is not lost while another of its panes shows.
      const interim =
        this.restates || (this.run.records.pane(before.record)?.timing ?? 'on-time') !== 'on-time';
      const after =
        others.find(subject) ??
        (interim ? (all ??= subjectsOf(crashed, sink, rows)).find(subject) : undefined);
      if (after) explained.add(after);
      const abort = aborted.find(subject);
      const frame = after
        ? shown[after.write]!
        : abort
          ? ended[abort.write]!
          : Math.min(crashed.attempts[0]!.crashed, crashed.frames.last);
      found.push({ harm: after ? 'changed' : 'lost', before, after, frame });
    }
    for (const after of strangers) {
      if (!explained.has(after)) found.push({ harm: 'changed', after, frame: shown[after.write]! });
    }
    return found.sort((a, b) => a.frame - b.frame);
  }

  /**
   * Finds the equals of a crashed run's results. Most of those follow one another as they did without the crash,
   * so it tries the next in that order before it works out their text.
   */
  private matcher(crashed: Run): (record: number) => Equals | undefined {
    const [own, other] = [this.run.records, crashed.records];
    // Source rows have the same number in every run.
    const isSame = (a: number, b: number): boolean =>
      (a === b && a < own.sourceRows) ||
      (own.isRetraction(a) === other.isRetraction(b) && isIdentical(own.row(a), other.row(b)));
    let place = 0;
    return (record) => {
      const next = this.inOrder[place++];
      if (next && isSame(next.record, record)) return next.equals;
      const equals = this.byContent.get(this.contentOf(crashed, record));
      if (equals?.seen.length === 1) place = equals.place + 1;
      return equals;
    };
  }

  /** What a reader goes by. When a result showed, how its pane was timed and the order of a sum are not part of it. */
  private contentOf({ records }: Run, record: number): string {
    return `${records.isRetraction(record) ? '-' : '+'}${this.textOf(records.row(record))}`;
  }
}

/** The key by which a sink holds a table, if it does. */
export const tableKeyOf = (sink: GraphNode): Key | undefined =>
  givesTable(sink) ? overwriteKeyOf(sink) : undefined;

/** A row of such a table goes by its key, whatever made it. */
function subjectAt(run: Run, sink: GraphNode, record: number): Subject {
  const key = tableKeyOf(sink);
  if (!key) return subjectOf(run, record);
  return { name: rowIdentity(run.records, { uniqueKeys: [key] })(record), ...ALL_TIME };
}

function subjectsOf(run: Run, sink: GraphNode, rows: readonly Seen[]): Subjects<Seen> {
  const subjects = new Subjects<Seen>();
  for (const row of rows) subjects.add(subjectAt(run, sink, row.record), row);
  return subjects;
}
