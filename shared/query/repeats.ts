import { groupBy } from '../base/group-by';
import { memo } from '../base/memo';
import { identityAmong, isSameValue } from '../base/same-value';
import { deliveriesOf, Ending } from '../nodes/sink/deliveries';
import type { SinkSettings } from '../nodes/sink/type';
import type { GraphNode } from '../schema/graph';
import { NEVER } from '../trace/frames';
import type { NodeReader } from '../trace/reader/node-reader';
import type { Run } from '../trace/reader/run';
import { batchWritesAt } from './batch-writes';
import { SubjectIds } from './subject-ids';
import { exactName, subjectOf, Subjects } from './subjects';

/** What crashes did to a sink's writes. Both go by write, in order. */
export interface Replays {
  /** Writes that a reader sees though an earlier attempt had shown the same result, each with that earlier write. */
  repeats: ReadonlyMap<number, number>;
  /** Aborted writes whose result no later attempt wrote. */
  abandoned: ReadonlySet<number>;
}

const replaysIn = memo((_log: NodeReader, run: Run, sink: GraphNode): Replays => {
  if (run.attempts.length < 2) return { repeats: new Map(), abandoned: new Set() };
  return { repeats: repeatsAt(run, sink), abandoned: abandonedAt(run, sink) };
});

export function replaysOf(run: Run, sink: GraphNode): Replays {
  return replaysIn(run.of(sink), run, sink);
}

type Writes = [from: number, to: number];

/** For each attempt, its range of the sink's writes. */
function writesByAttempt(run: Run, sink: GraphNode): Writes[] {
  const { frame } = run.of(sink).received;
  return run.attempts.map(({ started, crashed }) => [frame.countUpTo(started - 1), frame.countUpTo(crashed)]);
}

/** The tries at each piece of work. Each run of a batch job is one, since it writes its results anew with no crash. */
function triesAt(run: Run, sink: GraphNode): Writes[][] {
  if (run.graph.run.engine !== 'batch') return [writesByAttempt(run, sink)];
  return [...groupBy(run.batches, ({ number }) => number).values()]
    .filter((tries) => tries.length > 1)
    .map((tries) => tries.map((batch) => batchWritesAt(run, sink, batch)));
}

function repeatsAt(
  run: Run,
  sink: GraphNode,
  counts: (write: number) => boolean = () => true,
): Map<number, number> {
  if ((sink.settings as SinkSettings).delivery === 'idempotent') return new Map();
  const { shown } = deliveriesOf(run, sink);
  return madeAgain(run, sink, (write) => shown[write] !== NEVER && counts(write));
}

/** Of `repeats`, only those about the same things as some records, which for a few is far quicker. */
export function repeatsAbout(run: Run, sink: GraphNode, records: readonly number[]): Replays['repeats'] {
  if (records.length === 0) return new Map();
  const idOf = new SubjectIds().in(run);
  const wanted = new Set(records.map(idOf));
  const { record } = run.of(sink).received;
  return repeatsAt(run, sink, (write) => wanted.has(idOf(record.at(write))));
}

/** Of some of a sink's writes, those that an earlier attempt had made too, each with that earlier write. */
export function madeAgain(
  run: Run,
  sink: GraphNode,
  counts: (write: number) => boolean,
): Map<number, number> {
  if (run.attempts.length < 2) return new Map();
  const counted = Array.from(run.of(sink).received.record.view(), (_, write) => counts(write));
  const labelsOf = labelling(run, sink, counted);
  return new Map(
    triesAt(run, sink).flatMap((tries) => [...repeatsAmong(run, sink, tries, counted, labelsOf)]),
  );
}

/** Goes by lineage, not by content, since two equal rows in the data are two results. */
function repeatsAmong(
  run: Run,
  sink: GraphNode,
  tries: readonly Writes[],
  counted: readonly boolean[],
  labelsOf: Labelling,
): Map<number, number> {
  const repeats = new Map<number, number>();
  const { record } = run.of(sink).received;
  const firsts = new Map<string, number[]>();
  for (const [from, to] of tries) {
    // A row that reaches the sink by two paths is written twice, and each write repeats one earlier write.
    const unmatched = new Map<string, number[]>();
    const take = (label: string, write: number): number | undefined => {
      if (!firsts.has(label)) return undefined;
      if (!unmatched.has(label))
        unmatched.set(
          label,
          firsts
            .get(label)!
            .filter((other) => other < from)
            .reverse(),
        );
      const earlier = unmatched.get(label)!;
      const at = earlier.findLastIndex((other) => isSameResult(run, record.at(other), record.at(write)));
      return at < 0 ? undefined : earlier.splice(at, 1)[0];
    };
    for (let write = from; write < to; write++) {
      if (!counted[write]) continue;
      const { own, sought } = labelsOf(write);
      let first: number | undefined;
      for (const label of sought) first ??= take(label, write);
      if (first !== undefined) repeats.set(write, first);
      else if (!firsts.get(own)?.push(write)) firsts.set(own, [write]);
    }
  }
  return repeats;
}

/** A write can repeat only one whose `own` label is among its `sought`. */
type Labelling = (write: number) => { own: string; sought: string[] };

/** A group or a window may have thousands of versions, so those go by their values too. */
function labelling(run: Run, sink: GraphNode, counted: readonly boolean[]): Labelling {
  const { records } = run;
  const reader = run.of(sink);
  const { record, frame } = reader.received;
  const hasVersions = (each: number): boolean => Boolean(sink.stream.changesFrom ?? records.pane(each));
  const versions = [...record.view()].filter((each, write) => counted[write] && hasVersions(each));
  const textOf = identityAmong(versions.map((each) => records.row(each)));
  return (write) => {
    const written = record.at(write);
    const name = exactName(subjectOf(run, written));
    if (!hasVersions(written)) return { own: name, sought: [name] };
    const byValue = `${name} ${records.isRetraction(written)} ${textOf(records.row(written))}`;
    const pane = records.pane(written);
    if (pane) {
      const onTime = `${name} on time`;
      return { own: pane.timing === 'on-time' ? onTime : byValue, sought: [byValue, onTime] };
    }
    // A row may come, go and come again with no crash, so a change repeats an equal one only if that was to be made again.
    const isRedone = run.graph.run.engine === 'kafka-streams' || reader.undoneAt(frame.at(write)) !== NEVER;
    const itself = `${name} ${written}`;
    return { own: isRedone ? byValue : itself, sought: [itself, byValue] };
  };
}

/** For two records of one subject. A window's later pane is news, unless its count of panes went back. */
function isSameResult({ records }: Run, earlier: number, later: number): boolean {
  const [a, b] = [records.pane(earlier), records.pane(later)];
  if (!a || !b) return true;
  if (a.retraction !== b.retraction || a.index < b.index) return false;
  if (a.timing === 'on-time' && b.timing === 'on-time') return true;
  return isSameValue(records.row(earlier), records.row(later));
}

export function abandonedAt(run: Run, sink: GraphNode): Set<number> {
  const { shown, ending } = deliveriesOf(run, sink);
  const { record } = run.of(sink).received;
  const firstAborted = ending.indexOf(Ending.Aborted);
  if (firstAborted < 0) return new Set();
  const abandoned: number[] = [];
  const later = new Subjects<number>();
  for (const [from, to] of writesByAttempt(run, sink).reverse()) {
    if (to <= firstAborted) break;
    for (let write = to - 1; write >= from; write--) {
      if (ending[write] !== Ending.Aborted || shown[write] !== NEVER) continue;
      if (later.find(subjectOf(run, record.at(write))) === undefined) abandoned.push(write);
    }
    if (from <= firstAborted) break;
    for (let write = from; write < to; write++) later.add(subjectOf(run, record.at(write)), write);
  }
  return new Set(abandoned.reverse());
}
