import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { formatNumber } from '../../base/words';
import { toleranceOf } from '../../explanation/failure-words';
import { isInstant, isStateful, makesWatermarks, type GraphNode } from '../../schema/graph';
import type { Batch, Checkpoint } from '../../trace/job-events';
import type { Run } from '../../trace/reader/run';
import { countsLate, tellsTime } from '../metrics';
import { backpressureOf } from './backpressure';
import { checkpointSizesOf, durationOf } from './checkpoint-sizes';
import { consumerLagOf } from './consumer-lag';
import { NO_PEAK, type Gauge } from './gauge';
import { latenciesOf } from './latency';
import { peakStateAt } from './peak-state';
import { bytesPerEntry, HOW_SIZE_IS_ESTIMATED } from './state-size';
import type { Unit } from './units';
import { watermarkLagOf } from './watermark-lag';

/** Values that come one by one, in order of frame. */
export interface Samples {
  frames: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** One chart's worth: either a `gauge` or `samples`. */
export interface Measure {
  title: string;
  /** Which node, or which part of the measure. */
  of: string;
  help: string;
  unit: Unit;
  tone?: 'watermark' | 'late' | 'dropped' | 'on-time';
  gauge?: Gauge;
  samples?: Samples;
  failures?: Samples;
}

/** Backpressure is charted over this last part of the run's length. */
const BACKPRESSURE_SPAN = 1 / 50;

const plain = (valueAt: Gauge['valueAt']): Gauge => ({ peak: NO_PEAK, valueAt });

const failed = ({ frames }: Samples): string =>
  `${frames.length > 0 ? formatNumber(frames.length) : 'none'} failed`;

function consumerLag(run: Run, node: GraphNode): Measure[] {
  if (!run.sources.has(node.index)) return [];
  const { records, time } = consumerLagOf(run, node);
  const lag = { title: 'Consumer lag' };
  return [
    {
      ...lag,
      of: `${node.name}, in records`,
      help: 'Rows that have arrived and are still to be read.',
      unit: 'count',
      gauge: records,
    },
    {
      ...lag,
      of: `${node.name}, in time`,
      help: 'How long ago the oldest unread row arrived.',
      unit: 'duration',
      gauge: time,
    },
  ];
}

function watermarkLag(run: Run, node: GraphNode): Measure[] {
  // With no queue before it, a node with one input has its input's watermark.
  const inherits = run.graph.run.engine === 'flink' && node.inputs.length === 1 && isInstant(run.graph);
  const own = makesWatermarks(node) || !inherits;
  const gauge = tellsTime(node) && own && watermarkLagOf(run, node);
  const help = "The clock minus the node's watermark.";
  return gauge
    ? [{ title: 'Watermark lag', of: node.name, help, unit: 'duration', tone: 'watermark', gauge }]
    : [];
}

function backpressure(run: Run): Measure[] {
  if (run.graph.run.engine !== 'flink') return [];
  const from = run.frames.at.at(0);
  const span = (run.frames.at.at(run.frames.last) - from) * BACKPRESSURE_SPAN;
  const help =
    'The share of recent time for which the node waited for room downstream. The slow node is the first one after those that wait.';
  const about = { title: 'Backpressure', help, unit: 'share', tone: 'late' } as const;
  const waiting = run.graph.nodes.filter((node) => run.of(node).stalls.from.length > 0);
  if (waiting.length === 0) return [{ ...about, of: 'every node', gauge: plain(() => 0) }];
  return waiting.map((node) => {
    const ratio = backpressureOf(run, node);
    return { ...about, of: node.name, gauge: plain((_, time) => ratio(Math.max(from, time - span), time)) };
  });
}

function checkpoints(run: Run): Measure[] {
  // A commit of Kafka Streams takes no time and holds only offsets.
  if (run.checkpoints.length === 0 || run.graph.run.engine !== 'flink') return [];
  // Then its only one is that of the drain.
  if (run.graph.run.checkpointEvery === undefined) return [];
  const sizes = checkpointSizesOf(run);
  const samplesOf = (outcomes: Checkpoint['outcome'][], value: (index: number) => number): Samples => {
    const indexes = [...run.checkpoints.keys()]
      .filter((index) => outcomes.includes(run.checkpoints[index]!.outcome))
      .sort((a, b) => run.checkpoints[a]!.ended - run.checkpoints[b]!.ended);
    return { frames: indexes.map((index) => run.checkpoints[index]!.ended), values: indexes.map(value) };
  };
  const duration = (index: number): number => durationOf(run, index);
  const failures = samplesOf(['timed-out', 'crashed'], duration);
  const size = (of: keyof typeof sizes, help: string): Measure => ({
    title: 'Checkpoint size',
    of,
    help: `${help} ${HOW_SIZE_IS_ESTIMATED}`,
    unit: 'bytes',
    samples: samplesOf(['complete'], (index) => sizes[of][index]!),
  });
  return [
    {
      title: 'Checkpoint duration',
      of: failed(failures),
      help: 'From its barrier leaving the sources until every node has taken its snapshot. A cross is one that timed out or that a crash or restart cut short.',
      unit: 'duration',
      samples: samplesOf(['complete'], duration),
      failures,
    },
    size(
      'whole',
      `All the state and offsets${run.graph.run.unaligned ? ', and the queued records, each as large as a row' : ''}.`,
    ),
    size('incremental', 'What changed since the complete checkpoint before.'),
  ];
}

function restarts(run: Run): Measure[] {
  const frames = run.failedAttempts.map(({ crashed }) => crashed);
  if (frames.length === 0) return [];
  return [
    {
      title: run.loop ? 'Restart loop' : 'Restarts',
      of: 'for failed checkpoints',
      help: `How often a timeout has restarted the job, since ${toleranceOf(run)}. Crashes are not counted.`,
      unit: 'count',
      tone: 'dropped',
      gauge: plain((frame) => firstIndex(0, frames.length, (index) => frames[index]! > frame)),
    },
  ];
}

function batches({ batches: all, frames: { at } }: Run): Measure[] {
  if (all.length === 0) return [];
  const samplesOf = (outcome: Batch['outcome'], value: (batch: Batch) => number): Samples => {
    const ended = all.filter((batch) => batch.outcome === outcome);
    return { frames: ended.map((batch) => batch.ended), values: ended.map(value) };
  };
  const duration = ({ started, ended }: Batch): number => at.at(ended) - at.at(started);
  const failures = samplesOf('crashed', duration);
  return [
    {
      title: 'Batch duration',
      of: failed(failures),
      help: 'From its start to its commit. A cross is one that a crash cut short.',
      unit: 'duration',
      samples: samplesOf('complete', duration),
      failures,
    },
    {
      title: 'Batch size',
      of: 'in rows',
      help: 'The rows that each batch read.',
      unit: 'count',
      samples: samplesOf('complete', ({ rows }) => rows),
    },
  ];
}

function state(run: Run, node: GraphNode): Measure[] {
  if (!isStateful(node)) return [];
  const { entries } = run.of(node);
  const bytes = bytesPerEntry(run, node);
  const { value, frame } = peakStateAt(run, node);
  const gauge = {
    peak: { value: value * bytes, frame },
    valueAt: (at: number) => entries.countAt(at) * bytes,
  };
  const help = `Its windows and kept records. ${HOW_SIZE_IS_ESTIMATED}`;
  return [{ title: 'State size', of: node.name, help, unit: 'bytes', gauge }];
}

function late(run: Run, node: GraphNode): Measure[] {
  if (!countsLate(run, node)) return [];
  const reader = run.of(node);
  const about = { of: node.name, unit: 'count' } as const;
  const help = 'Rows dropped as late so far. A crash or restart rolls the count back.';
  const measures: Measure[] = [
    { ...about, title: 'Late rows', help, tone: 'dropped', gauge: plain((frame) => reader.droppedBy(frame)) },
  ];
  if (!node.outputs.some((edge) => edge.late)) return measures;
  const sent = plain((frame) => reader.sentLate.frame.countUpTo(frame));
  return [
    ...measures,
    {
      ...about,
      title: 'Side output',
      help: 'Rows sent down the late output so far.',
      tone: 'late',
      gauge: sent,
    },
  ];
}

function latency(run: Run, node: GraphNode): Measure[] {
  if (node.type.outputs !== 'none') return [];
  const help =
    "From a result's event time, or a pane's window end, until a reader outside sees it. A table's change counts from the row or delete that caused it.";
  return [
    {
      title: 'End-to-end latency',
      of: node.name,
      help,
      unit: 'duration',
      tone: 'on-time',
      samples: latenciesOf(run, node),
    },
  ];
}

/** Restarts and the timeouts behind them, which shape all the rest; then from the sources to the sinks, or with no lag, from the state on. */
export const measuresOf = memo((run: Run): Measure[] => {
  const each = (measure: (run: Run, node: GraphNode) => Measure[]): Measure[] =>
    run.graph.nodes.flatMap((node) => measure(run, node));
  const ofCheckpoints = checkpoints(run);
  const timedOut = run.checkpoints.some(({ outcome }) => outcome === 'timed-out');
  const isUrgent = ({ failures }: Measure): boolean => timedOut && failures !== undefined;
  const lags = [...each(consumerLag), ...each(watermarkLag), ...backpressure(run)];
  const saving = [...ofCheckpoints.filter((measure) => !isUrgent(measure)), ...batches(run)];
  const results = [...each(late), ...each(latency)];
  const isLagging = lags.some(({ gauge, tone }) => tone === 'watermark' || gauge!.peak.value > 0);
  return [
    ...restarts(run),
    ...ofCheckpoints.filter(isUrgent),
    ...(isLagging || run.graph.nodes.some((node) => run.of(node).stalls.from.length > 0)
      ? [lags, saving, each(state), results]
      : [each(state), results, saving, lags]
    ).flat(),
  ];
});
