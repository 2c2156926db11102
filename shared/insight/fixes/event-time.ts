import { formatDuration, SECOND } from '../../base/duration';
import { count, formatNumber, list } from '../../base/words';
import { change, labelFor, roundUp, type Candidate, type Remedy } from '../../explanation/remedy';
import { withAdded } from '../../graph/graph-edits';
import { coveringDelays } from '../../input/profile';
import { suitedTiming } from '../../input/starter';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { watermark, type WatermarkNode } from '../../nodes/watermark/type';
import { boundedClocksOf, clocksOf } from '../../query/lanes';
import { freeId, withSetting } from '../../schema/edits';
import { followsSql, holdsWindows, isA, type GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';
import { tickingClocksAfter } from '../findings/estimated-arrival';
import { mixingClocksOf } from '../findings/mixed-partitions';
import { bareSourcesOf, needsWatermarks } from '../findings/no-watermark';
import { sessionsInto } from '../findings/stale-rows';
import { reachOfNode } from '../findings/stalls';
import { pausersOf } from '../findings/unread-rows';
import { peakStateOf } from '../health/peak-state';
import { atSources, withAfter, withEach } from './edits';
import { goIdle, idleSooner, isHeldBySilence } from './silence';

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

/** Gives some watermark nodes other delays, and names each. */
function delayed(
  run: Run,
  clocks: readonly WatermarkNode[],
  delayOf: (clock: WatermarkNode) => number,
): Candidate[] {
  const steps = clocks.map((clock, index) =>
    change(
      labelFor(run, clock, index === 0 ? 'Watermark delay' : 'that'),
      clock.settings.delay,
      delayOf(clock),
    ),
  );
  const pipeline = clocks.reduce(
    (edited, clock) => withSetting(edited, clock.id, ['delay'], formatDuration(delayOf(clock))),
    run.pipeline,
  );
  return [{ title: list(steps), pipeline }];
}

/** Only Flink has strategies. Every other engine goes by the delay. */
function delayingClocksOf({ graph }: Run, node: GraphNode): WatermarkNode[] {
  return graph.run.engine === 'flink'
    ? boundedClocksOf(node)
    : clocksOf(node).filter((each) => isA(each, watermark));
}

function longerDelay(run: Run, node: GraphNode, by: number): Candidate[] {
  return delayed(run, delayingClocksOf(run, node), ({ settings }) => roundUp(settings.delay + by));
}

function shorterDelay(run: Run, node: GraphNode): Candidate[] {
  const delay = Math.max(0, ...[...run.sources.values()].map((events) => suitedTiming(events).delay));
  const clocks = delayingClocksOf(run, node);
  const longer = (limit: number): WatermarkNode[] => clocks.filter(({ settings }) => settings.delay > limit);
  // Where no row is late yet, the cost of none at all shows what the delay is for.
  const wanted = longer(delay).length > 0 || run.droppedLate > 0 ? delay : 0;
  return delayed(run, longer(wanted), () => wanted);
}

/** The delay at which no record that a node got would have been behind the newest before it. */
function waitForAll(run: Run, node: GraphNode): Candidate[] {
  const reader = run.of(node);
  const { frame, record, length } = reader.received;
  let behind = 0;
  for (let index = 0; index < length; index++) {
    const clock = reader.latenessOf(index)?.clock ?? reader.watermark.at(frame.at(index)).value;
    if (Number.isFinite(clock)) behind = Math.max(behind, clock - run.records.time(record.at(index)) + 1);
  }
  if (behind === 0) return [];
  return [...longerDelay(run, node, behind), ...waitLonger(run, node, behind), ...boundInstead(run, node)];
}

/** A scripted watermark has no delay to lengthen. */
function boundInstead(run: Run, node: GraphNode): Candidate[] {
  if (run.graph.run.engine !== 'flink') return [];
  const clocks = clocksOf(node).filter(
    (clock) => isA(clock, watermark) && clock.settings.strategy === 'scripted',
  );
  if (clocks.length === 0) return [];
  const disorder = [...run.sources.values()].map((events) => coveringDelays(events).all);
  const delay = formatDuration(roundUp(Math.max(...disorder)));
  const pipeline = withEach(run.pipeline, clocks, { strategy: undefined, points: undefined, delay });
  return [{ title: `Use a bounded watermark with a delay of ${delay}, in place of the script`, pipeline }];
}

function waitLonger(run: Run, node: GraphNode, by: number): Candidate[] {
  return statefulBehaviourOf(node)!.advisor.waitLonger(run, node, by);
}

function wireLateOutput({ pipeline, graph }: Run, node: GraphNode): Candidate[] {
  if (graph.run.engine !== 'flink' || followsSql(node) || node.outputs.some(({ late }) => late)) return [];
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

/** A candidate that needs event time at a node, with the watermarks that are missing for that. */
export function watermarked(run: Run, node: GraphNode, candidate: Candidate): Candidate {
  if (bareSourcesOf(node).length === 0 || !needsWatermarks(run)) return candidate;
  const pipeline = addWatermarks(run, node, candidate.pipeline);
  return { ...candidate, title: `${candidate.title}, and add a watermark`, pipeline };
}

/** What lets the watermark get further. */
const moveOn: Remedy = (run, node) => [
  ...(isHeldBySilence(run, node) ? goIdle(run, node) : []),
  ...shorterDelay(run, node),
  ...boundInstead(run, node),
  ...(bareSourcesOf(node).length > 0 ? addingWatermarks(run, node) : []),
];

const addingWatermarks: Remedy = (run, node) => [
  {
    title: `Add a watermark after ${list(bareSourcesOf(node).map(({ name }) => name))}`,
    pipeline: addWatermarks(run, node, run.pipeline),
  },
];

const byEventTime: Remedy = (run, node) => [
  watermarked(run, node, {
    title: 'Group by event time',
    pipeline: withSetting(run.pipeline, node.id, ['time'], undefined),
  }),
];

function countStrictly(run: Run, node: GraphNode): Candidate[] {
  const clocks = tickingClocksAfter(run, node);
  const inSql = clocks.some(followsSql);
  const idles = clocks.some(({ settings }) => settings.idleAfter !== undefined);
  return [
    {
      title: `Count with a watermark after every row${inSql ? '' : ` (emit every 0s${idles ? ', and so no idleness' : ''})`}`,
      pipeline: withEach(
        run.pipeline,
        clocks,
        inSql ? { emitAbove: 0 } : { emitEvery: 0, idleAfter: undefined },
      ),
      gain: ({ droppedLate }) =>
        droppedLate > run.droppedLate
          ? `gives the stricter count: ${count(droppedLate, 'late row')}, against ${formatNumber(run.droppedLate)} now`
          : undefined,
    },
  ];
}

const keepLonger: Remedy = (run, node) => [
  ...waitLonger(run, node, reachOfNode(node)),
  ...longerDelay(run, node, reachOfNode(node)),
  ...waitForAll(run, node),
];

export const EVENT_TIME_REMEDIES: Record<string, Remedy> = {
  'late-records': (run, node) => [
    ...shortfalls(run, node).flatMap((by) => [...longerDelay(run, node, by), ...waitLonger(run, node, by)]),
    ...boundInstead(run, node),
    ...wireLateOutput(run, node),
  ],
  'missed-windows': waitForAll,
  'missed-matches': waitForAll,
  'missed-repeats': waitForAll,
  'no-matches': waitForAll,
  'quiet-stream': moveOn,
  'waiting-rows': moveOn,
  'future-timestamp': (run, node) => [
    {
      title: 'Let no row over 1m ahead of the clock move the watermark (max ahead)',
      pipeline: withSetting(run.pipeline, node.id, ['maxAhead'], '1m'),
    },
  ],
  'mixed-partitions': (run, node) => [atSources(run, mixingClocksOf(run, node))],
  'split-session': keepLonger,
  'reopened-window': keepLonger,
  'stale-rows': (run, node) => [
    {
      title: 'Retract the panes of merged sessions',
      pipeline: withEach(run.pipeline, sessionsInto(node), { mode: 'retracting' }),
    },
  ],
  'no-watermark': addingWatermarks,
  'processing-time-window': byEventTime,
  'lost-results': (run, node) => (holdsWindows(node) ? byEventTime(run, node) : []),
  'unread-rows': (run, node) => [
    ...pausersOf(node).flatMap((clock) =>
      idleSooner(run, [clock], Math.max(SECOND, clock.settings.maxDrift!)),
    ),
    {
      title: 'Pause no partition (no max drift)',
      pipeline: withEach(run.pipeline, pausersOf(node), { maxDrift: undefined }),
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
  'estimated-arrival': countStrictly,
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
