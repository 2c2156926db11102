import { formatDuration } from '../../base/duration';
import { list } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { roundUp, someOf, type Candidate, type Remedy } from '../../explanation/remedy';
import { isBounded, type WatermarkNode } from '../../nodes/watermark/type';
import {
  boundedClocksOf,
  idleAfterOf,
  laneName,
  lanesInto,
  pastSieve,
  trafficOf,
  type Lane,
} from '../../query/lanes';
import { isInstant, makesWatermarks, sourcesOf, type GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { sourceSubtasksAt } from '../../trace/lane-layout';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { holderOf } from '../../trace/reader/watermarks';
import { emptySubtasks, stuckBehind } from '../findings/idle-subtask';
import { lagAt } from '../findings/lagging-watermark';
import { clocksHeldBy, missingFrom } from '../findings/missing-partition';
import { pastStallAt } from '../findings/past-stall';
import { slowIdlenessAt } from '../findings/slow-idleness';
import {
  finalStall,
  hasGap,
  PATIENCE,
  reachOfNode,
  waitersOn,
  waitingNoun,
  type HeldStall,
} from '../findings/stalls';
import { atSources, withEach } from './edits';

// What may help when a partition, a subtask or an input is silent.

type Measure = NonNullable<Candidate['gain']>;

const namesOf = (nodes: readonly GraphNode[]): string => list(nodes.map(({ name }) => name));

/** Idleness after `after`, with the end of a title that says so. It is noticed only at ticks, so those come on too. */
function withIdleness(
  run: Run,
  pipeline: Pipeline,
  clocks: readonly WatermarkNode[],
  after: number,
): { words: string; pipeline: Pipeline } {
  const idleAfter = formatDuration(roundUp(after));
  const several = run.graph.nodes.filter(makesWatermarks).length > 1;
  const at = (nodes: readonly GraphNode[]): string => (several ? ` at ${namesOf(nodes)}` : '');
  const tickless = clocks.filter(({ settings }) => settings.emitEvery === 0);
  const ticks = tickless.length > 0 ? `, and emit the watermark${at(tickless)} every 200ms` : '';
  return {
    words: `go idle after ${idleAfter}${at(clocks)}${ticks}`,
    pipeline: withEach(withEach(pipeline, tickless, { emitEvery: '200ms' }), clocks, { idleAfter }),
  };
}

/** Idleness, or an earlier one, for some watermark nodes. `reach` is how long a silence is usual. */
export function idleSooner(run: Run, clocks: readonly WatermarkNode[], reach: number): Candidate[] {
  return [0.5, PATIENCE].map((factor) => {
    const slow = clocks.filter((node) => idleAfterOf({ node }) > roundUp(reach * factor));
    const { words, pipeline } = withIdleness(run, run.pipeline, slow, reach * factor);
    return { title: `Let a silent partition ${words}`, pipeline };
  });
}

export const goIdle: Remedy = (run, node) => idleSooner(run, boundedClocksOf(node), reachOfNode(node));

/** False if it is plain that no lane is ever silent for long enough, which saves the reruns. */
function mayGoIdle(run: Run, node: GraphNode): boolean {
  const { graph, attempts, arrivals } = run;
  const endsWithRows = graph.run.end === 'drain' && run.frames.at.at(lastInputFrame(run)) <= arrivals[1];
  if (!endsWithRows || !isInstant(graph) || attempts.length > 1) return true;
  const brief = reachOfNode(node) / 4;
  const isSilent = (lane: Lane): boolean =>
    !isBounded(lane.node) || pastSieve(lane) !== '' || hasGap(run, lane, brief);
  return lanesInto(run, node).some(isSilent);
}

/** Idleness does nothing for a lane that has rows to the end, though it does once the input has stopped. */
export function isHeldBySilence(run: Run, node: GraphNode): boolean {
  if (run.graph.run.engine !== 'flink' || lanesInto(run, node).length < 2 || !mayGoIdle(run, node))
    return false;
  const traffic = trafficOf(run, holderOf(run, node, lastInputFrame(run)));
  if (traffic.length === 0) return true;
  const last = traffic.at(traffic.length - 1);
  const usualGap = (last - traffic.at(0)) / traffic.length;
  return run.arrivals[1] - last > PATIENCE * usualGap;
}

/** How many of some entries a watermark has reached, in words. Undefined for none. */
function freed(node: GraphNode, deadlines: readonly number[], watermark: number): string | undefined {
  const some = deadlines.filter((at) => at <= watermark).length;
  return some > 0 ? `frees ${someOf(some, deadlines.length, waitingNoun(node))}` : undefined;
}

/** A lane that can go idle ends the finding even if it never does, so the gain is read from the watermark. */
function freedByTheEnd(
  run: Run,
  node: GraphNode,
  entries: readonly number[],
  deadline: 'due' | 'expires' = 'due',
): Measure {
  const deadlines = entries.map((entry) => run.of(node).entries[deadline].at(entry));
  return (after) => {
    const twin = after.node(node.id)!;
    // Sources drain one by one, and the first to do so lets the others' watermark through.
    const frame = isInstant(after.graph) ? lastInputFrame(after) : endOfInput(after, twin).frame;
    return freed(node, deadlines, after.of(twin).watermark.at(frame).value);
  };
}

/** For an edit that makes the run more like the real job: what that job would leave waiting. */
function showsTheStall(clock: GraphNode): Measure {
  return (after) => {
    const stuck = stuckBehind(after, after.node(clock.id)!);
    if (!stuck || endOfInput(after, stuck.node).watermark > -Infinity) return undefined;
    const fate = stuck.deadline === 'due' ? 'releases none' : 'removes none';
    return `shows what the real job would do: the watermark ${fate} of the ${waitingNoun(stuck.node)}s at ${stuck.node.name}`;
  };
}

/** For an edit that adds silent lanes along with their cure. */
function keepsMoving(clock: GraphNode, despite: string): Measure {
  return (after) => {
    const waiters = waitersOn(after, after.node(clock.id)!);
    const moves = waiters.every((node) => endOfInput(after, node).watermark > -Infinity);
    return moves ? `keeps the watermark moving despite ${despite}` : undefined;
  };
}

const shortIdleness = (run: Run, clock: GraphNode): number => reachOfNode(waitersOn(run, clock)[0]!) / 2;

function forEmptySubtasks(run: Run, clock: GraphNode): Candidate[] {
  if (!isBounded(clock)) return [];
  const sources = sourcesOf(clock);
  const withParallelism = (parallelism: number): { title: string; pipeline: Pipeline } => ({
    title: `Set the parallelism of ${namesOf(sources)} to ${parallelism}`,
    pipeline: withEach(run.pipeline, sources, { parallelism }),
  });
  const stated = sourceSubtasksAt(clock);
  const empty = emptySubtasks(run, clock, stated).length;
  if (empty > 0) {
    const { node, entries, deadline } = stuckBehind(run, clock)!;
    const gain = freedByTheEnd(run, node, entries, deadline);
    const { words, pipeline } = withIdleness(run, run.pipeline, [clock], shortIdleness(run, clock));
    return [
      { ...withParallelism(stated - empty), gain },
      { title: `Let a subtask with no partition ${words}`, pipeline, gain },
    ];
  }

  const { parallelism } = run.graph.run;
  const asInFlink = withParallelism(parallelism);
  const cured = withIdleness(run, asInFlink.pipeline, [clock], shortIdleness(run, clock));
  return [
    {
      ...withParallelism(parallelism - emptySubtasks(run, clock, parallelism).length),
      gain: () => 'leaves no subtask without a partition',
      catch: 'the real job must set it too',
    },
    {
      title: `${asInFlink.title}, and let a subtask with no partition ${cured.words}`,
      pipeline: cured.pipeline,
      gain: keepsMoving(clock, 'the subtasks with no partition'),
    },
    { ...asInFlink, gain: showsTheStall(clock) },
  ];
}

function forMissingPartitions(run: Run, source: GraphNode): Candidate[] {
  const partitions = run.sources.get(source.index)!.partitions.length + missingFrom(run, source).length;
  const title = `Set the partitions of ${source.name} to ${partitions}`;
  const pipeline = withEach(run.pipeline, [source], { partitions });
  const clocks = clocksHeldBy(run, source).filter(isBounded);
  const [clock] = clocks;
  const caveat = 'the topic may have more, with higher numbers';
  if (!clock) return [{ title, pipeline, gain: () => 'counts the silent partitions in', catch: caveat }];
  const cured = withIdleness(run, pipeline, clocks, shortIdleness(run, clock));
  return [
    { title, pipeline, gain: showsTheStall(clock), catch: caveat },
    {
      title: `${title}, and let a silent one ${cured.words}`,
      pipeline: cured.pipeline,
      gain: keepsMoving(clock, 'a partition with no rows'),
    },
  ];
}

function whileSilent(run: Run, node: GraphNode, lane: Lane, { entries, now }: HeldStall): Candidate[] {
  const deadlines = entries.map((entry) => run.of(node).entries.due.at(entry));
  const gain: Measure = (after) => {
    const { value } = after.of(after.node(node.id)!).watermark.at(after.frames.upTo(now));
    const words = freed(node, deadlines, value);
    return words && `${words} while ${laneName(run, lane)} is silent`;
  };
  return goIdle(run, node).map((candidate) => ({ ...candidate, gain }));
}

export const SILENCE_REMEDIES: Record<string, Remedy> = {
  'stalled-partition': (run, node) => {
    const gain = freedByTheEnd(run, node, finalStall(run, node)!.entries);
    const sieved = boundedClocksOf(node).filter(
      (clock) => pastSieve({ node: clock }) && !clock.inputs[0]!.stream.computed,
    );
    return [atSources(run, sieved), ...goIdle(run, node)].map((candidate) => ({ ...candidate, gain }));
  },
  'lagging-watermark': (run, node) => {
    const { clock, ignores, entries } = lagAt(run, node)!;
    const heedAll = {
      title: `Let every row move ${namingOf(run).watermarkOf(clock)} (no max ahead)`,
      pipeline: withEach(run.pipeline, [clock], { maxAhead: undefined }),
      gain: freedByTheEnd(run, node, entries),
      catch: 'one row from the future can then make others late',
    };
    return ignores ? [heedAll] : [];
  },
  'past-stall': (run, node) => {
    const stall = pastStallAt(run, node)!;
    return whileSilent(run, node, stall.silence.lane, stall);
  },
  'slow-idleness': (run, node) => {
    const stall = slowIdlenessAt(run, node)!;
    return whileSilent(run, node, stall.lane, stall);
  },
  'idle-subtask': forEmptySubtasks,
  'missing-partition': forMissingPartitions,
};
