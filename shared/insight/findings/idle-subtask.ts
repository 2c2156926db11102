import { count, list } from '../../base/words';
import type { Detector, Finding } from '../../explanation/finding';
import { cannotGoIdle } from '../../explanation/script-words';
import { isBounded } from '../../nodes/watermark/type';
import { canGoIdle } from '../../query/lanes';
import { sourcesOf, type GraphNode } from '../../schema/graph';
import { layOutLanes, sourceSubtasksAt } from '../../trace/lane-layout';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { waitersOn, waitingNoun } from './stalls';

/** The subtasks of a watermark node that get no partition, out of so many. */
export function emptySubtasks(run: Run, clock: GraphNode, subtasks: number): number[] {
  const { lanes } = layOutLanes(clock, run.records.sources, run.records, subtasks);
  return lanes.filter(({ empty }) => empty).map(({ subtask }) => subtask);
}

/** What a watermark that never moves leaves at the nodes after it: results that wait or, failing that, state that stays. */
export function stuckBehind(
  run: Run,
  clock: GraphNode,
): { node: GraphNode; entries: number[]; deadline: 'due' | 'expires' } | undefined {
  const waiters = waitersOn(run, clock);
  const waiting = waiters.find((node) => endOfInput(run, node).waiting.length > 0);
  if (waiting) return { node: waiting, entries: endOfInput(run, waiting).waiting, deadline: 'due' };
  for (const node of waiters) {
    const log = run.of(node).entries;
    const entries = log
      .heldAt(endOfInput(run, node).frame)
      .filter((entry) => log.expires.at(entry) < Infinity)
      .sort((a, b) => log.expires.at(a) - log.expires.at(b));
    if (entries.length > 0) return { node, entries, deadline: 'expires' };
  }
  return undefined;
}

function widthOf(run: Run, clock: GraphNode): { names: string; partitions: string } {
  const sources = sourcesOf(clock);
  const most = Math.max(...sources.map(({ index }) => run.sources.get(index)!.partitions.length));
  const isAssumed = sources.some(
    ({ index, settings }) =>
      settings.columns && !settings.partitions && run.sources.get(index)!.partitionField === undefined,
  );
  return {
    names: list(sources.map(({ name }) => name)) + (isAssumed ? ' (a guess, since its rows name none)' : ''),
    partitions: `${sources.length > 1 ? 'at most ' : ''}${count(most, 'partition')}`,
  };
}

function stalled(run: Run, clock: GraphNode, empty: readonly number[]): Finding[] {
  const stuck = stuckBehind(run, clock);
  if (!stuck) return [];
  const { node, entries, deadline } = stuck;
  const { names, partitions } = widthOf(run, clock);
  const which = `subtask${empty.length > 1 ? 's' : ''} ${list(empty.map(String), 'and', 3)} ${empty.length > 1 ? 'have' : 'has'}`;
  const held = `${count(entries.length, waitingNoun(node))} at ${node.name}`;
  const many = entries.length > 1;
  const fate =
    deadline === 'expires'
      ? `${many ? 'stay' : 'stays'} in state`
      : `${many ? 'wait' : 'waits'} ${run.graph.run.end === 'drain' ? 'until the drain' : 'for ever'}`;
  return [
    {
      code: 'idle-subtask',
      severity: 'warning',
      node: clock.id,
      message: `With parallelism ${sourceSubtasksAt(clock)} for ${partitions} of ${names}, ${which} no partition and ${cannotGoIdle(run)}, so the watermark never moves and ${held} ${fate}.`,
      frame: lastInputFrame(run),
      mark: { kind: 'entry', node: node.id, entry: entries[0]! },
      amount: entries.length,
    },
  ];
}

/** Flink gives a source that states no parallelism the job's. */
function wouldStall(run: Run, clock: GraphNode): Finding[] {
  const { parallelism } = run.graph.run;
  const unstated = sourcesOf(clock).some(({ settings }) => settings.parallelism === undefined);
  const empty = unstated ? emptySubtasks(run, clock, sourceSubtasksAt(clock, parallelism)) : [];
  if (empty.length === 0 || waitersOn(run, clock).length === 0) return [];
  const { names, partitions } = widthOf(run, clock);
  return [
    {
      code: 'idle-subtask',
      severity: 'notice',
      node: clock.id,
      message: `This run makes the watermark for ${partitions} of ${names} in one subtask, but unless the real job sets a source's parallelism Flink gives it the job's, ${parallelism}, and then ${count(empty.length, 'subtask has', 'subtasks have')} no partition and ${cannotGoIdle(run)}, so the watermark never moves.`,
      frame: lastInputFrame(run),
    },
  ];
}

export const idleSubtask: Detector = (run) =>
  run.graph.nodes
    .filter((node) => run.graph.run.engine === 'flink' && isBounded(node) && !canGoIdle({ node }))
    .flatMap((clock) => {
      const empty = emptySubtasks(run, clock, sourceSubtasksAt(clock));
      return empty.length > 0 ? stalled(run, clock, empty) : wouldStall(run, clock);
    });
