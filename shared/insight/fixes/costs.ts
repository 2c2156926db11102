import { roughDuration } from '../../base/duration';
import { count, formatNumber, list } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import type { Candidate } from '../../explanation/remedy';
import { deliveriesOf } from '../../nodes/sink/deliveries';
import { waitsForCommit, type SinkSettings } from '../../nodes/sink/type';
import { takesOnlyLate } from '../../query/empty-sinks';
import { replaysOf } from '../../query/repeats';
import { exactName, subjectOf } from '../../query/subjects';
import { lastRowsInto, lastRowsOf } from '../../query/table/rows';
import { holdsWindows, type GraphNode } from '../../schema/graph';
import { givesTable } from '../../schema/tables';
import { NEVER } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';
import { rowIdentity } from '../../trace/row-identity';
import { findingsOf } from '../findings';
import { sinksOf } from '../result';
import { mayWait, resultTimes, statefulNodes, tallyOf, waitingAt } from '../what-if/tally';

/** When each result first came out of a node, or showed at a sink, whatever took its place later. */
function firstTimes(run: Run, node: GraphNode): ReadonlyMap<string, number> {
  if (node.type.outputs !== 'none') return resultTimes(run, node);
  const { record } = run.of(node).received;
  const times = new Map<string, number>();
  for (const [write, frame] of deliveriesOf(run, node).shown.entries()) {
    if (frame === NEVER) continue;
    const name = exactName(subjectOf(run, record.at(write)));
    times.set(name, Math.min(times.get(name) ?? Infinity, run.frames.at.at(frame)));
  }
  return times;
}

/** On average, how much later the results that both runs have come, at the node where that is most. */
function delayBetween(before: Run, after: Run, nodes: readonly GraphNode[]): number {
  // An edit of a script may plan a node away.
  const delays = nodes
    .filter(({ id }) => after.node(id))
    .map((node) => {
      let [sum, results] = [0, 0];
      const then = firstTimes(before, node);
      for (const [name, at] of firstTimes(after, after.node(node.id)!)) {
        if (then.has(name)) [sum, results] = [sum + at - then.get(name)!, results + 1];
      }
      return results === 0 ? 0 : Math.round(sum / results);
    });
  return Math.max(0, ...delays);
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
function resultsAt(run: Run, sink: GraphNode): number {
  if (!sink.stream.changesFrom) return resultTimes(run, sink).size;
  // A change that came twice can leave a reader with rows that were never results.
  const rows =
    replaysOf(run, sink).repeats.size > 0 ? lastRowsInto(run, sink) : lastRowsOf(run, { node: sink.id });
  const identify = rowIdentity(run.records, sink.stream);
  return new Set(rows.map(({ record }) => identify(record))).size;
}

/** Repeats count once, so this is what an edit loses, as when equal rows overwrite one another. */
function fewerResults(before: Run, after: Run): string[] {
  return sinksOf(before).flatMap((sink) => {
    const fewer = resultsAt(before, sink) - resultsAt(after, after.node(sink.id)!);
    return fewer > 0 && !takesOnlyLate(sink) ? `${sink.name} shows ${count(fewer, 'result')} fewer` : [];
  });
}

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
  const panes = (run: Run): number =>
    run.graph.nodes.filter(holdsWindows).reduce(
      (sum, node) =>
        sum +
        run
          .of(node)
          .firings.record.view()
          .filter((pane) => run.records.pane(pane)!.timing !== 'on-time').length,
      0,
    );
  const known = new Set(['late-records', ...findingsOf(before).map(({ code }) => code)]);
  const raised = findingsOf(after).filter(({ code, severity }) => severity !== 'notice' && !known.has(code));
  const measured = [
    later > 0 && `results come ${roughDuration(later)} later`,
    is.late > was.late && `${count(is.late - was.late, 'more row is', 'more rows are')} dropped`,
    ...(losesStale ? [] : fewerResults(before, after)),
    ...(finding.code === 'processing-time-window'
      ? []
      : [moreWaiting(before, after, 'window'), moreWaiting(before, after, 'row')]),
    panes(after) > panes(before) &&
      `readers get ${count(panes(after) - panes(before), 'more early or late pane')}`,
    is.peakState > was.peakState &&
      `peak state grows from ${formatNumber(was.peakState)} to ${formatNumber(is.peakState)}`,
  ];
  return [
    // A run that a loop cut off never saw the end of its input, or its peak.
    ...(before.loop ? [] : measured),
    raised.length > 0 && `it raises ${list([...new Set(raised.map(({ code }) => code))])}`,
  ].filter((cost) => cost !== false);
}
