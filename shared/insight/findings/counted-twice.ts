import { count } from '../../base/words';
import { isExactlyOnce } from '../../engine/kafka-streams/guarantee';
import { failureAt } from '../../explanation/failure-words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { exactName, subjectOf } from '../../query/subjects';
import { countsRepeats, type Aggregates } from '../../schema/aggregates';
import type { GraphNode } from '../../schema/graph';
import { Fate } from '../../trace/decisions';
import { markOf } from '../../trace/mark';
import type { Reception } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';

const TAKEN: number[] = [Fate.Accepted, Fate.Late, Fate.Partial];

/** What a node took on a restart, and had taken between the last commit and the crash before it. */
function takenAgain(run: Run, node: GraphNode): Reception[] {
  const reader = run.of(node);
  const { frame, fate, record } = reader.received;
  // The panes of one window share a name, and are no repeats of each other.
  const taken = (from: number, to: number): number[] =>
    Array.from({ length: to - from }, (_, index) => from + index).filter(
      (index) => TAKEN.includes(fate.at(index)) && !run.records.pane(record.at(index)),
    );
  const nameOf = (index: number): string => exactName(subjectOf(run, record.at(index)));
  return run.attempts.slice(1).flatMap(({ started, restored }, before) => {
    const committed = run.checkpoints[restored]?.started ?? 0;
    const had = new Set(
      taken(frame.countUpTo(committed), frame.countUpTo(run.attempts[before]!.crashed)).map(nameOf),
    );
    // The whole backlog is read in the instant of the restart.
    const caughtUp = Math.min(run.frames.upTo(run.frames.at.at(started)), run.attempts[before + 1]!.crashed);
    return taken(frame.countUpTo(started - 1), frame.countUpTo(caughtUp))
      .filter((index) => had.has(nameOf(index)))
      .map((index) => reader.reception(index));
  });
}

/** At least once, Kafka Streams rewinds its offsets but not its stores. No sink can mend that. */
export const countedTwice: Detector = (run) => {
  if (run.graph.run.engine !== 'kafka-streams' || isExactlyOnce(run.graph)) return [];
  return run.graph.nodes.flatMap((node) => {
    const { aggregates = [] } = node.settings as { aggregates?: Aggregates };
    if (!countsRepeats(aggregates)) return [];
    const again = takenAgain(run, node);
    const [first] = again;
    if (!first) return [];
    const { crashed } = run.attempts.findLast((attempt) => attempt.crashed < first.frame)!;
    return {
      code: 'counted-twice',
      severity: 'warning',
      node: node.id,
      message: `${node.name} took ${count(again.length, 'record')} again, because with no transactional sink Kafka Streams runs at least once: after ${failureAt(run, crashed)} it read ${namingOf(run).record(first.record)} again, but did not roll back its state.`,
      frame: first.frame,
      mark: markOf(first),
      amount: again.length,
    };
  });
};
