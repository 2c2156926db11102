import { formatDuration, SECOND } from '../../base/duration';
import { count, formatNumber, list } from '../../base/words';
import { change, roundUp, type Candidate, type Remedy } from '../../explanation/remedy';
import { withRunSetting, withSetting } from '../../schema/edits';
import { sourcesOf, upstreamOf, type GraphNode } from '../../schema/graph';
import { KEY_GROUPS } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';
import { rowCount } from '../../trace/run-input';
import { backpressure } from '../findings/backpressure';
import { tellingTimeout } from '../findings/checkpoints-fail';
import { fallingBehind } from '../findings/falling-behind';
import { watermarkReaders } from '../findings/stalls';
import { arrivalRate, busiestLoad } from '../health/bottleneck';
import { consumerLagOf } from '../health/consumer-lag';
import { checkpointMetricsOf } from '../metrics';

// What may help when the job falls behind, or its checkpoints fail.

const NO_FASTER = 'the job is no faster';

/** Flink gives a source the job's parallelism unless it states its own, and a subtask with no partition stops the watermark. */
export function withParallelism(run: Run, parallelism: number): Candidate {
  const partitionsOf = ({ index }: GraphNode): number => run.sources.get(index)!.partitions.length;
  const waitedFor = new Set(watermarkReaders(run).flatMap(sourcesOf));
  const narrow = [...waitedFor].filter(
    (source) => source.settings.parallelism === undefined && partitionsOf(source) < parallelism,
  );
  const kept = list(narrow.map((source) => `that of ${source.name} set to ${partitionsOf(source)}`));
  return {
    title: `Parallelism ${run.graph.run.parallelism} → ${parallelism}${kept && `, with ${kept}`}`,
    pipeline: narrow.reduce(
      (edited, source) => withSetting(edited, source.id, ['parallelism'], partitionsOf(source)),
      withRunSetting(run.pipeline, ['parallelism'], parallelism),
    ),
    catch: `it takes ${parallelism} task slots`,
  };
}

/** The fewest subtasks, by doubling, whose busiest keeps up; failing that, the fewest that spread the keys as well as any. */
function moreSubtasks(run: Run, node: GraphNode): Candidate[] {
  const { parallelism: now } = run.graph.run;
  const load = (subtasks: number): number => busiestLoad(run, node, [0, run.frames.last], subtasks);
  if (!node.key || load(KEY_GROUPS) === load(now)) return [];
  const affordable = (load(1) * SECOND) / node.cost / arrivalRate(run, node);
  const enough = (subtasks: number): boolean => load(subtasks) <= Math.max(affordable, load(KEY_GROUPS));
  const doubled = (subtasks: number): number => Math.min(KEY_GROUPS, 2 * subtasks);
  let fewest = doubled(now);
  while (!enough(fewest)) fewest = doubled(fewest);
  // An average hides bursts, so the next size is tried too.
  return [...new Set([fewest, doubled(fewest)])].map((parallelism) => withParallelism(run, parallelism));
}

function unalign({ pipeline, graph }: Run): Candidate[] {
  const { unaligned, concurrentCheckpoints } = graph.run;
  if (unaligned) return [];
  const edited = withRunSetting(pipeline, ['unaligned'], true);
  const several = concurrentCheckpoints > 1;
  return [
    {
      title: `Take unaligned checkpoints${several ? ', one at a time' : ''}`,
      pipeline: several ? withRunSetting(edited, ['concurrentCheckpoints'], undefined) : edited,
      catch: `${NO_FASTER}, and each checkpoint also saves the queued records`,
    },
  ];
}

/** The edges on the longest way from a source to a node. Each can hold a buffer's worth ahead of a barrier. */
function edgesBefore(node: GraphNode): number {
  const depths = new Map<GraphNode, number>();
  for (const each of [...upstreamOf(node).sort((a, b) => a.index - b.index), node])
    depths.set(each, Math.max(0, ...each.inputs.map(({ from }) => depths.get(from)! + 1)));
  return depths.get(node)!;
}

function smallerBuffer({ pipeline, graph }: Run, slow: GraphNode): Candidate[] {
  const { buffer, checkpointTimeout, unaligned } = graph.run;
  // Each sender holds one more, and the slow node one.
  const smaller = Math.floor((checkpointTimeout / slow.cost - 1) / edgesBefore(slow)) - 1;
  if (unaligned || smaller < 1 || smaller >= buffer) return [];
  return [
    {
      title: `Buffer ${formatNumber(buffer)} → ${formatNumber(smaller)}`,
      pipeline: withRunSetting(pipeline, ['buffer'], smaller),
      catch: `${NO_FASTER}, and rows wait at the source instead`,
    },
  ];
}

function longerTimeout(run: Run, slow: GraphNode): Candidate {
  const { buffer, checkpointTimeout, unaligned } = run.graph.run;
  const ahead = unaligned ? 1 : Math.min(rowCount(run), (buffer + 1) * edgesBefore(slow) + 1);
  // Half as much again, for the other nodes' costs.
  const longer = roundUp(Math.max(2 * checkpointTimeout, 1.5 * ahead * slow.cost));
  return {
    title: change('Checkpoint timeout', checkpointTimeout, longer),
    pipeline: withRunSetting(run.pipeline, ['checkpointTimeout'], formatDuration(longer)),
    catch: `${NO_FASTER}, and a crash replays more while checkpoints take so long`,
  };
}

/** What may keep checkpoints from timing out; nothing if none does. None has a `gain`, which is the finding's to tell. */
export function checkpointCandidates(run: Run): Candidate[] {
  const slow = tellingTimeout(run)?.slow;
  if (!slow) return [];
  return [...unalign(run), ...moreSubtasks(run, slow), ...smallerBuffer(run, slow), longerTimeout(run, slow)];
}

/** Fewer timeouts are no gain: a run that a loop cut off has few, and so has one whose timeout is long. */
function checkpointGain(before: Run, after: Run): string | undefined {
  if (checkpointMetricsOf(after).timedOut > 0) return undefined;
  const also = before.loop
    ? ', which ends the restart loop'
    : before.failedAttempts.length > 0
      ? ' or restart the job'
      : '';
  return `lets no checkpoint time out${also}`;
}

function paceGain(after: Run): string | undefined {
  if ([...backpressure(after), ...fallingBehind(after)].length > 0) return undefined;
  const lag = Math.max(...after.sourceNodes.map((source) => consumerLagOf(after, source).records.peak.value));
  return lag === 0
    ? 'keeps up with the rows'
    : `keeps up with the rows, and within ${count(lag, 'row')} of them at the source`;
}

const keepUp: Remedy = (run, node) =>
  moreSubtasks(run, node).map((candidate) => ({ ...candidate, gain: paceGain }));

export const LOAD_REMEDIES: Record<string, Remedy> = {
  'checkpoints-fail': (run) =>
    checkpointCandidates(run).map((candidate) => ({
      ...candidate,
      gain: (after) => checkpointGain(run, after),
    })),
  backpressure: keepUp,
  'falling-behind': keepUp,
};
