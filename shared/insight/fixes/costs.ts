import { roughDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import { count, formatNumber, list } from '../../base/words';
import { clockOf } from '../../explanation/clock-words';
import type { Finding } from '../../explanation/finding';
import type { Candidate } from '../../explanation/remedy';
import { deliveriesOf, visibleWrites } from '../../nodes/sink/deliveries';
import { waitsForCommit, type SinkSettings } from '../../nodes/sink/type';
import { takesOnlyLate } from '../../query/empty-sinks';
import { replaysOf } from '../../query/repeats';
import { SubjectIds } from '../../query/subject-ids';
import { lastRowsInto, lastRowsOf } from '../../query/table/rows';
import { holdsWindows, type GraphNode } from '../../schema/graph';
import { givesTable } from '../../schema/tables';
import { NEVER } from '../../trace/frames';
import { endOfInput } from '../../trace/reader/end-of-input';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { rowIdentity } from '../../trace/row-identity';
import { findingsOf } from '../findings';
import { sinksOf } from '../result';
import { mayWait, statefulNodes, tallyOf, timelyResults, waitingAt } from '../what-if/tally';

/** Numbers the results of a run, and of the reruns that are weighed against it. */
const idsFor = memo((_before: Run) => new SubjectIds());

/** By its id, when each result first came out of a node, or showed at a sink, whatever took its place later. */
const firstTimes = memo((log: NodeReader, run: Run, ids: SubjectIds): Float64Array => {
  const { node, sent, received } = log;
  const isSink = node.type.outputs === 'none';
  const [records, frames] = isSink
    ? [received.record.view(), deliveriesOf(run, node).shown]
    : [sent.record.view(), sent.frame.view()];
  const places = isSink
    ? Int32Array.from(frames.keys()).filter((write) => frames[write] !== NEVER)
    : timelyResults(run, node);
  const idOf = ids.in(run);
  const own = places.map((place) => idOf(records[place]!));
  const times = new Float64Array(ids.count).fill(Infinity);
  for (let at = 0; at < own.length; at++)
    times[own[at]!] = Math.min(times[own[at]!]!, run.frames.at.at(frames[places[at]!]!));
  return times;
});

/** On average, how much later the results that both runs have come, at the node where that is most. */
function delayBetween(before: Run, after: Run, nodes: readonly GraphNode[]): number {
  // An edit of a script may plan a node away.
  const delays = nodes
    .filter(({ id }) => after.node(id))
    .map((node) => {
      let [sum, results] = [0, 0];
      const [then, now] = [before, after].map((run) =>
        firstTimes(run.of(run.node(node.id)!), run, idsFor(before)),
      );
      for (let id = 0; id < Math.min(then!.length, now!.length); id++) {
        const later = now![id]! - then![id]!;
        if (!Number.isFinite(later)) continue;
        sum += later;
        results++;
      }
      return results === 0 ? 0 : Math.round(sum / results);
    });
  return Math.max(0, ...delays);
}

/** For a node whose results are put off so far that none is left to measure the delay by. */
function putOff(before: Run, after: Run, node: GraphNode): string | undefined {
  const edited = after.node(node.id);
  if (!edited) return undefined;
  const [then, now] = [
    firstTimes(before.of(node), before, idsFor(before)),
    firstTimes(after.of(edited), after, idsFor(before)),
  ];
  const isShared = (time: number, id: number): boolean => time < Infinity && (now[id] ?? Infinity) < Infinity;
  if (!then.some(Number.isFinite) || then.some(isShared)) return undefined;
  const [was, is] = [endOfInput(before, node), endOfInput(after, edited)];
  if (is.waiting.length <= was.waiting.length) return undefined;
  const behind = was.watermark - is.watermark;
  const signs = [
    behind > 0 && behind < Infinity && `${clockOf(after).name} ends ${roughDuration(behind)} further behind`,
    after.of(edited).sent.frame.countUpTo(is.frame) === 0 && `${node.name} gives none before the input ends`,
  ].filter((sign) => sign !== false);
  return signs.length > 0 ? `results come later, as ${signs.join(' and ')}` : undefined;
}

const commits = (sink: GraphNode): boolean => waitsForCommit(sink.settings as SinkSettings);

/** On average, how long a sink's writes wait until they show. */
function commitWaitAt(run: Run, sink: GraphNode): number {
  const { at } = run.frames;
  const { frame } = run.of(sink).received;
  let [sum, writes] = [0, 0];
  for (const [write, shown] of deliveriesOf(run, sink).shown.entries())
    if (shown !== NEVER) [sum, writes] = [sum + at.at(shown) - at.at(frame.at(write)), writes + 1];
  return writes === 0 ? 0 : Math.round(sum / writes);
}

function moreWaiting(before: Run, after: Run, noun: 'window' | 'row'): string | false {
  const holds = (node: GraphNode): boolean => holdsWindows(node) === (noun === 'window');
  const waiting = (run: Run): number => waitingAt(run, statefulNodes(run).filter(holds));
  const more = waiting(after) - waiting(before);
  return (
    more > 0 && `${count(more, `more ${noun} still waits`, `more ${noun}s still wait`)} when the input ends`
  );
}

/** A row that was taken back is no result. */
const resultsAt = memo(({ node: sink, received }: NodeReader, run: Run, ids: SubjectIds): number => {
  if (!sink.stream.changesFrom) {
    const idOf = ids.in(run);
    const own = visibleWrites(run, sink).map((write) => idOf(received.record.at(write)));
    const seen = new Uint8Array(ids.count);
    return own.reduce((results, id) => (seen[id] ? results : results + (seen[id] = 1)), 0);
  }
  // A change that came twice can leave a reader with rows that were never results.
  const rows =
    replaysOf(run, sink).repeats.size > 0 ? lastRowsInto(run, sink) : lastRowsOf(run, { node: sink.id });
  const identify = rowIdentity(run.records, sink.stream);
  return new Set(rows.map(({ record }) => identify(record))).size;
});

/** Repeats count once, so this is what an edit loses, as when equal rows overwrite one another. */
function fewerResults(before: Run, after: Run): string[] {
  return sinksOf(before).flatMap((sink) => {
    const [was, is] = [before, after].map((run) =>
      resultsAt(run.of(run.node(sink.id)!), run, idsFor(before)),
    );
    const fewer = was! - is!;
    return fewer > 0 && !takesOnlyLate(sink) ? `${sink.name} shows ${count(fewer, 'result')} fewer` : [];
  });
}

const untimelyPanes = memo((run: Run): number => {
  let panes = 0;
  for (const node of run.graph.nodes.filter(holdsWindows)) {
    const { record } = run.of(node).firings;
    for (let firing = 0; firing < record.length; firing++)
      if (run.records.pane(record.at(firing))!.timing !== 'on-time') panes++;
  }
  return panes;
});

/** What a rerun shows an edit to cost, as clauses. */
export function costsOf(before: Run, after: Run, finding: Finding, { losesStale }: Candidate): string[] {
  const [was, is] = [tallyOf(before), tallyOf(after)];
  const isAtSink = before.node(finding.node!)!.type.outputs === 'none';
  const timed = isAtSink
    ? sinksOf(before).filter((sink) => !givesTable(sink))
    : statefulNodes(before).filter(mayWait);
  const later = Math.max(
    delayBetween(before, after, timed),
    ...sinksOf(after).map((sink) =>
      commits(sink) && !commits(before.node(sink.id) ?? sink) ? commitWaitAt(after, sink) : 0,
    ),
  );
  const morePanes = untimelyPanes(after) - untimelyPanes(before);
  const known = new Set(['late-records', ...findingsOf(before).map(({ code }) => code)]);
  const raised = findingsOf(after).filter(({ code, severity }) => severity !== 'notice' && !known.has(code));
  const measured = [
    later > 0 && `results come ${roughDuration(later)} later`,
    ...(isAtSink ? [] : timed.flatMap((node) => putOff(before, after, node) ?? []).slice(0, 1)),
    is.late > was.late && `${count(is.late - was.late, 'more row is', 'more rows are')} dropped`,
    ...(losesStale ? [] : fewerResults(before, after)),
    ...(finding.code === 'processing-time-window'
      ? []
      : [moreWaiting(before, after, 'window'), moreWaiting(before, after, 'row')]),
    morePanes > 0 && `readers get ${count(morePanes, 'more early or late pane')}`,
    is.peakState > was.peakState &&
      `peak state grows from ${formatNumber(was.peakState)} to ${formatNumber(is.peakState)}`,
  ];
  return [
    // A run that a loop cut off never saw the end of its input, or its peak.
    ...(before.loop ? [] : measured),
    raised.length > 0 && `it raises ${list([...new Set(raised.map(({ code }) => code))])}`,
  ].filter((cost) => cost !== false);
}
