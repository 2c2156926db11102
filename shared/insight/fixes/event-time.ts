import { formatDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import { change, roundUp, type Candidate, type Remedy } from '../../explanation/remedy';
import { withAdded, without } from '../../graph/graph-edits';
import { suitedTiming } from '../../input/starter';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import type { WatermarkNode } from '../../nodes/watermark/type';
import { boundedClocksOf } from '../../query/lanes';
import { freeId, withSetting } from '../../schema/edits';
import { upstreamOf, type GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';
import { tickingClocksAfter } from '../findings/estimated-arrival';
import { mixingClocksOf } from '../findings/mixed-partitions';
import { bareSourcesOf } from '../findings/no-watermark';
import { sessionsInto } from '../findings/stale-rows';
import { peakStateOf } from '../health/peak-state';
import { withAfter, withEach } from './edits';
import { goIdle, reachOfNode } from './silence';

// What may help when rows are lost or windows wait.

/** How much further behind the watermark would have had to be for a node to take a record that it dropped. */
function shortfallOf(run: Run, node: GraphNode, drop: number): number {
  const reader = run.of(node);
  const { clock, limit } = reader.latenessOf(drop)!;
  // A key's timers fire by the watermark, which may have gone further than the last of them.
  return Math.max(clock, reader.watermark.at(reader.received.frame.at(drop)).value) - limit + 1;
}

/** How much more patience would have kept all of a node's drops, and if that is far more, nine in ten. */
function shortfalls(run: Run, node: GraphNode): number[] {
  const sorted = Float64Array.from(run.of(node).dropped, (drop) => shortfallOf(run, node, drop))
    .filter(Number.isFinite)
    .sort();
  const [most, all] = [sorted[Math.floor(sorted.length * 0.9) - 1], sorted.at(-1)];
  return all === undefined ? [] : most !== undefined && most < all / 3 ? [all, most] : [all];
}

function longerDelay(run: Run, node: GraphNode, by: number): Candidate[] {
  const clocks = boundedClocksOf(node);
  const longer = (clock: WatermarkNode): number => roundUp(clock.settings.delay + by);
  const pipeline = clocks.reduce(
    (edited, clock) => withSetting(edited, clock.id, ['delay'], formatDuration(longer(clock))),
    run.pipeline,
  );
  return clocks[0]
    ? [{ title: change('Watermark delay', clocks[0].settings.delay, longer(clocks[0])), pipeline }]
    : [];
}

function waitLonger(run: Run, node: GraphNode, by: number): Candidate[] {
  return statefulBehaviourOf(node)!.advisor.waitLonger(run, node, by);
}

function wireLateOutput({ pipeline, graph }: Run, node: GraphNode): Candidate[] {
  if (graph.run.engine !== 'flink' || node.outputs.some(({ late }) => late)) return [];
  const id = freeId(pipeline, 'late-rows');
  return [
    {
      title: 'Wire the late output to a sink',
      pipeline: withAdded(pipeline, {
        nodes: [{ id, type: 'sink' }],
        edges: [{ from: node.id, output: 'late', to: id }],
      }),
      gain: (after) => `saves ${count(after.of(after.node(node.id)!).dropped.length, 'row')} for review`,
      catch: 'the results still lack them',
    },
  ];
}

function addWatermarks(run: Run, node: GraphNode, pipeline: Pipeline): Pipeline {
  return bareSourcesOf(node).reduce((edited, { id, index }) => {
    const delay = formatDuration(suitedTiming(run.sources.get(index)!).delay);
    return withAfter(edited, id, { id: 'watermark', type: 'watermark', delay });
  }, pipeline);
}

function shorterDelay(run: Run, node: GraphNode): Candidate[] {
  const clocks = boundedClocksOf(node);
  const delay = Math.max(0, ...[...run.sources.values()].map((events) => suitedTiming(events).delay));
  const [clock] = clocks;
  return clock && clock.settings.delay > delay
    ? [
        {
          title: change('Watermark delay', clock.settings.delay, delay),
          pipeline: withEach(run.pipeline, clocks, { delay: formatDuration(delay) }),
        },
      ]
    : [];
}

function unmix(run: Run, node: GraphNode): Candidate[] {
  let { pipeline } = run;
  const clocks = mixingClocksOf(run, node);
  for (const clock of clocks) {
    const {
      position: _position,
      perPartition: _perPartition,
      ...written
    } = pipeline.nodes.find(({ id }) => id === clock.id)!;
    const sources = upstreamOf(clock).filter(({ inputs }) => inputs.length === 0);
    pipeline = sources.includes(clock.inputs[0]!.from)
      ? withSetting(pipeline, clock.id, ['perPartition'], undefined)
      : sources.reduce((edited, { id }) => withAfter(edited, id, written), without(pipeline, [clock.id]));
  }
  return [{ title: 'Make a watermark for each partition, straight after the source', pipeline }];
}

export const EVENT_TIME_REMEDIES: Record<string, Remedy> = {
  'late-records': (run, node) => [
    ...shortfalls(run, node).flatMap((by) => [...longerDelay(run, node, by), ...waitLonger(run, node, by)]),
    ...wireLateOutput(run, node),
  ],
  'quiet-stream': shorterDelay,
  'waiting-rows': (run, node) => [...goIdle(run, node), ...shorterDelay(run, node)],
  'future-timestamp': (run, node) => [
    {
      title: 'Let no row over 1m ahead of the clock move the watermark (max ahead)',
      pipeline: withSetting(run.pipeline, node.id, ['maxAhead'], '1m'),
    },
  ],
  'mixed-partitions': unmix,
  'split-session': (run, node) => [
    ...waitLonger(run, node, reachOfNode(node)),
    ...longerDelay(run, node, reachOfNode(node)),
  ],
  'stale-rows': (run, node) => [
    {
      title: 'Retract the panes of merged sessions',
      pipeline: withEach(run.pipeline, sessionsInto(node), { mode: 'retracting' }),
    },
  ],
  'no-watermark': (run, node) => [
    { title: 'Add a watermark after the source', pipeline: addWatermarks(run, node, run.pipeline) },
  ],
  'processing-time-window': (run, node) => [
    {
      title: 'Group by event time',
      pipeline: addWatermarks(run, node, withSetting(run.pipeline, node.id, ['time'], undefined)),
      gain: () => 'gives the same results in any replay',
    },
  ],
  'racing-partition': (run, node) => {
    const maxDrift = formatDuration(reachOfNode(node));
    const gain = (after: Run): string | undefined => {
      const [was, is] = [run, after].map((each) => peakStateOf(each).value);
      return is! < was! ? `holds ${count(is!, 'window')} at most, not ${formatNumber(was!)}` : undefined;
    };
    return [
      {
        title: `Pause a partition that is ${maxDrift} ahead (max drift)`,
        pipeline: withEach(run.pipeline, boundedClocksOf(node), { maxDrift }),
        gain,
      },
    ];
  },
  'estimated-arrival': (run, node) => [
    {
      title: 'Count with a watermark after every row (emit every 0s)',
      pipeline: withEach(run.pipeline, tickingClocksAfter(run, node), { emitEvery: 0, idleAfter: undefined }),
      gain: (after) =>
        `gives the stricter count: ${count(after.droppedLate, 'late row')}, against ${formatNumber(run.droppedLate)} now`,
    },
  ],
  'file-order': (run, node) => [
    {
      title: 'Read the rows in order of event time',
      pipeline: withSetting(run.pipeline, node.id, ['arrivalTime'], node.settings.eventTime),
      catch: 'it hides any true disorder',
    },
  ],
  'time-unit': (run, node) =>
    ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'].map((unit) => ({
      title: `Read the times as ${unit}`,
      pipeline: withSetting(run.pipeline, node.id, ['timeFormat'], unit),
    })),
};
