import { BadInput, located } from '../base/problem';
import type { Work } from '../base/work';
import { checkPipeline } from '../graph/check';
import { START } from '../input/declared/made-up';
import { lacksRows } from '../input/declared/settings';
import type { Events } from '../input/events';
import type { Loader } from '../input/loader';
import { firstArrivalOf, replayed } from '../input/replay';
import type { SourceSettings } from '../input/source-settings';
import { source } from '../nodes/source/type';
import { isA, type Graph } from '../schema/graph';
import type { Pipeline } from '../schema/pipeline';
import type { Engine } from '../schema/run-settings';
import { Run } from '../trace/reader/run';
import { Recorder, type Detail } from '../trace/recorder/recorder';
import { arrivalsOf, type RunInput } from '../trace/run-input';
import { runBatch } from './batch/job';
import { runFlink } from './flink/job';
import { runKafkaStreams } from './kafka-streams/job';
import { allowRehearsals } from './rehearsal';
import { runSpark } from './spark/job';

export type { Detail };

/** Each execution model fills in the trace of a run. */
const MODELS: Record<Engine, (recorder: Recorder) => Work<void>> = {
  flink: runFlink,
  spark: runSpark,
  'kafka-streams': runKafkaStreams,
  batch: runBatch,
};

/** Checks a pipeline, reads its sources and runs it. Throws `BadInput`. */
export function* runPipeline(pipeline: Pipeline, loader: Loader, detail?: Detail): Work<Run> {
  const recorder = new Recorder(yield* prepareRun(pipeline, loader), detail);
  allowRehearsals(recorder, MODELS[recorder.graph.run.engine]);
  yield* MODELS[recorder.graph.run.engine](recorder);
  return new Run(recorder);
}

/** Checks a pipeline and reads its sources. Throws `BadInput`. */
export function* prepareRun(pipeline: Pipeline, loader: Loader): Work<RunInput> {
  const graph = soundGraph(pipeline);
  const nodes = graph.nodes.filter((node) => isA(node, source));
  const read = new Map<number, Events>();
  const fields = new Map<string, readonly string[]>();
  const interval =
    graph.run.engine === 'batch' && graph.run.scope === 'interval' ? graph.run.every : undefined;
  function* load({ id, index, settings }: (typeof nodes)[number], start?: number): Work<void> {
    const madeUp = settings.madeUp && { ...settings.madeUp, start: settings.madeUp.start ?? startOf(read) };
    try {
      const events = yield* loader.events({ ...readBy(graph.run.engine, settings), madeUp, start });
      read.set(index, interval === undefined ? events : yield* replayed(events, { every: interval }));
      if (events.table.length > 0) fields.set(id, events.table.fields);
    } catch (error) {
      throw located(error, { node: id });
    }
  }
  // Made-up rows come last, so that they can start when the real ones do. So must rows that turn out to have no time.
  for (const node of nodes.toSorted((a, b) => Number(lacksRows(a.settings)) - Number(lacksRows(b.settings))))
    yield* load(node);
  const start = startOf(read);
  for (const node of nodes)
    if (start !== undefined && read.get(node.index)!.isUntimed) yield* load(node, start);
  const sources = new Map(nodes.map(({ index }) => [index, timed(read.get(index)!, read)]));
  return { pipeline, graph: soundGraph(pipeline, fields), sources, arrivals: arrivalsOf(sources) };
}

/** Only Flink forgets a key's row. A KTable always goes by the key, and sends equal rows too. */
function readBy(engine: Engine, source: SourceSettings): SourceSettings {
  if (engine === 'kafka-streams' && source.changelog && source.primaryKey)
    return { ...source, normalize: true, versioned: false, ttl: undefined, sendsEqualRows: true };
  return engine === 'flink' ? source : { ...source, ttl: undefined };
}

const streamsIn = (sources: RunInput['sources']): RunInput['sources'] =>
  new Map([...sources].filter(([, { isStatic, order }]) => !isStatic && order.length > 0));

/** When the first row comes that says so. */
function startOf(sources: RunInput['sources']): number | undefined {
  const firsts = [...sources.values()].flatMap((events) =>
    events.isStatic || events.isUntimed ? [] : (firstArrivalOf(events) ?? []),
  );
  return firsts.length > 0 ? Math.min(...firsts) : undefined;
}

/** A static table's rows come with the first of the others, and hold from the earliest time that those speak of. */
function timed(events: Events, sources: RunInput['sources']): Events {
  if (!events.isStatic) return events;
  const streams = streamsIn(sources);
  const start = streams.size > 0 ? arrivalsOf(streams)[0] : START;
  let earliest = start;
  for (const { order, eventTimes } of streams.values())
    for (const row of order) earliest = Math.min(earliest, eventTimes[row]!);
  const all = (time: number): Float64Array => new Float64Array(events.table.length).fill(time);
  return { ...events, arrivalTimes: all(start), eventTimes: all(earliest) };
}

function soundGraph(...checking: Parameters<typeof checkPipeline>): Graph {
  const { graph, problems } = checkPipeline(...checking);
  if (!graph) throw new BadInput(problems[0]!);
  return graph;
}
