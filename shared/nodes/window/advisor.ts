import { formatDuration, SECOND } from '../../base/duration';
import { count } from '../../base/words';
import { boundingState, keptForEver, multiplesOf, type Advisor } from '../../explanation/advisor';
import { listOrder } from '../../explanation/list-order';
import { lostWindows } from '../../explanation/lost-windows';
import { processingTimeWindow } from '../../explanation/processing-time-window';
import { roundUp, withDuration, type Candidate } from '../../explanation/remedy';
import { splitSession } from '../../explanation/split-session';
import { suitedTiming } from '../../input/starter';
import { keepsValues } from '../../schema/aggregates';
import { withRunSetting, withSetting } from '../../schema/edits';
import { followsSql, holdsCounts, isWatermarkDriven, type GraphNode } from '../../schema/graph';
import { isBounded } from '../../schema/window-shape';
import { FiredBy } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { endOfInput } from '../../trace/reader/end-of-input';
import { firstFirings } from '../../trace/reader/fired';
import type { Run } from '../../trace/reader/run';
import { missedWindows } from './findings/missed-windows';
import { provisionalPanes, repeatedPanes } from './findings/provisional-panes';
import { reopenedWindow } from './findings/reopened-window';
import { resultTime } from './findings/result-time';
import { unfilledWindows } from './findings/unfilled-windows';
import { unflushedRows } from './findings/unflushed-rows';
import { localZoneOf, utcDays } from './findings/utc-days';
import type { windowSettings } from './settings';
import { spansFor } from './spans';
import type { WindowNode } from './type';

/** How many of the windows that were open at the end had shown a result by then. */
function shownOpen(run: Run, { id }: GraphNode): number {
  const node = run.node(id)!;
  const { waiting, frame } = endOfInput(run, node);
  return waiting.filter((entry) => firstFirings(run.of(node))[entry]! <= frame).length;
}

function earlyPanes(run: Run, node: WindowNode): Candidate[] {
  const { engine, end } = run.graph.run;
  if (followsSql(node) || holdsCounts(node)) return [];
  if (node.settings.early || engine !== 'flink' || end === 'drain') return [];
  const gain = (next: Run): string | undefined => {
    const shown = shownOpen(next, node);
    return shown > 0 ? `shows results so far for ${count(shown, 'open window')}` : undefined;
  };
  const { length } = node.time.windows!;
  const after = formatDuration(length === Infinity ? 10 * SECOND : roundUp(length / 6));
  const pipeline = withSetting(run.pipeline, node.id, ['early'], { after });
  return [{ title: `Fire early panes after ${after}`, pipeline, gain }];
}

/** On Spark and Kafka Streams, a window that emits updates waits for no clock. */
function updates({ pipeline, graph }: Run): Candidate[] {
  if (graph.run.engine === 'flink' || graph.run.end === 'drain') return [];
  return [
    {
      title: 'Emit updates',
      pipeline: withRunSetting(pipeline, ['emit'], 'updates'),
      catch: 'each window then gives several results, of which the last counts',
    },
  ];
}

/** For tumbling windows that are longer than all the rows. */
function shorterWindows(run: Run, node: WindowNode): Candidate[] {
  const shape = node.settings.window;
  const size = Math.max(...[...run.sources.values()].map((events) => suitedTiming(events).size));
  if (shape.kind !== 'tumbling' || shape.size <= Math.max(size, run.arrivals[1] - run.arrivals[0])) return [];
  return [
    {
      ...withDuration(run, node, 'Window size', ['window', 'size'], [shape.size, size]),
      gain(next) {
        const causes = next.of(next.node(node.id)!).firings.cause.view();
        const fired = causes.filter((cause) => cause === FiredBy.Watermark).length;
        return fired > 0 ? `has ${count(fired, 'window')} fire while the job runs` : undefined;
      },
      catch: 'it changes what the node computes',
    },
  ];
}

function finalPanes(run: Run, node: WindowNode): Candidate[] {
  const [repeat] = repeatedPanes(run, node);
  if (!repeat) return [];
  if (run.graph.run.engine !== 'flink')
    return [{ title: 'Emit final results', pipeline: withRunSetting(run.pipeline, ['emit'], undefined) }];
  const { id, name } = run.makerOf(repeat.record);
  return [
    {
      title: `Have ${name} retract the panes that it replaces`,
      pipeline: withSetting(run.pipeline, id, ['mode'], 'retracting'),
      catch: "Flink's DataStream API has no retractions, so the job must send them itself",
    },
  ];
}

function localDays(run: Run, node: WindowNode): Candidate[] {
  const zone = localZoneOf(node);
  if (zone === undefined) return [];
  return [
    {
      title: `Count days in ${zone}`,
      pipeline: withSetting(run.pipeline, node.id, ['window', 'timeZone'], zone),
    },
  ];
}

export const windowAdvisor: Advisor<typeof windowSettings> = {
  findings: (run, node) =>
    [
      missedWindows,
      splitSession,
      reopenedWindow,
      () => processingTimeWindow(run, node, spansFor(node.settings)),
      lostWindows,
      unfilledWindows,
      provisionalPanes,
      resultTime,
      utcDays,
      unflushedRows,
      listOrder,
    ].flatMap((detect) => detect(run, node)),
  withoutWatermark: (node) => (isWatermarkDriven(node) ? 'none of its windows fires on time' : undefined),

  unboundedState(run, node) {
    if (node.settings.window.kind !== 'global') return undefined;
    const keeps = `A global window never ends, so ${node.name} keeps`;
    const held = run.of(node).entries.heldAt(run.frames.last);
    const unfired = held.filter((entry) => firstFirings(run.of(node))[entry] === NEVER).length;
    const lost = unfired > 0 ? `; ${count(unfired, 'such window')} never fired` : '';
    if (node.key)
      return keptForEver(
        run,
        node,
        'key',
        (keys) => `${keeps} state for ${keys} for ever, and for each new key too${lost}.`,
      );
    const grows = node.settings.aggregates.find(keepsValues);
    return {
      severity: grows ? 'warning' : 'notice',
      message: `${keeps} its one window for ever${grows ? `, with every value that ${grows.fn === 'sql' ? grows.as : grows.fn} has seen` : '; with no key, that state stays small'}.`,
    };
  },

  remedies: {
    'quiet-stream': (run, node) => [...earlyPanes(run, node), ...updates(run), ...shorterWindows(run, node)],
    'empty-sink': earlyPanes,
    'provisional-panes': finalPanes,
    'unbounded-state': boundingState((size) => [
      `Use tumbling windows of ${size}`,
      { window: { kind: 'tumbling', size } },
    ]),
    'utc-days': localDays,
  },

  waitLonger(run, node, by) {
    if (followsSql(node)) return [];
    const { allowedLateness } = node.settings;
    const lateness = roundUp(allowedLateness + by);
    return [withDuration(run, node, 'Allowed lateness', ['allowedLateness'], [allowedLateness, lateness])];
  },

  sweeps(node, delays) {
    const { kind, length } = node.time.windows!;
    const shape = node.settings.window;
    if (!isBounded(shape)) return [];
    const extent = kind === 'session' ? 'gap' : 'size';
    const values =
      shape.kind === 'cumulating'
        ? multiplesOf(shape.size, [1, 2, 4])
        : multiplesOf(length, [0.25, 0.5, 1, 2, 4]);
    return [
      ...(followsSql(node) ? [] : [{ label: 'allowed lateness', path: ['allowedLateness'], values: delays }]),
      { label: extent, path: ['window', extent], values },
    ];
  },
};
