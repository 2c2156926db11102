import { BadInput, located } from '../base/problem';
import type { Work } from '../base/work';
import { checkPipeline } from '../graph/check';
import type { Events } from '../input/events';
import type { Loader } from '../input/loader';
import { source } from '../nodes/source/type';
import { isA, type Graph } from '../schema/graph';
import type { Pipeline } from '../schema/pipeline';
import type { Engine } from '../schema/run-settings';
import { Run } from '../trace/run';
import { runBatch } from './batch/job';
import { runFlink } from './flink/job';
import { runKafkaStreams } from './kafka-streams/job';
import { checkSupport } from './refusals';
import { runSpark } from './spark/job';

/** Each execution model fills in the trace of a run. */
const MODELS: Record<Engine, (run: Run) => Work<void>> = {
  flink: runFlink,
  spark: runSpark,
  'kafka-streams': runKafkaStreams,
  batch: runBatch,
};

/** Checks a pipeline, reads its sources and runs it. Throws `BadInput`. */
export function* runPipeline(pipeline: Pipeline, loader: Loader): Work<Run> {
  const run = yield* prepareRun(pipeline, loader);
  checkSupport(run.graph);
  yield* MODELS[run.graph.run.engine](run);
  return run;
}

/** A run that is checked and has its rows, with nothing recorded yet. */
export function* prepareRun(pipeline: Pipeline, loader: Loader): Work<Run> {
  const sources = new Map<number, Events>();
  const fields = new Map<string, readonly string[]>();
  for (const node of soundGraph(pipeline).nodes) {
    if (!isA(node, source)) continue;
    try {
      const events = yield* loader.events(node.settings);
      sources.set(node.index, events);
      if (events.table.length > 0) fields.set(node.id, events.table.fields);
    } catch (error) {
      throw located(error, { node: node.id });
    }
  }
  return new Run(pipeline, soundGraph(pipeline, fields), sources);
}

function soundGraph(...checking: Parameters<typeof checkPipeline>): Graph {
  const { graph, problems } = checkPipeline(...checking);
  if (!graph) throw new BadInput(problems[0]!);
  return graph;
}
