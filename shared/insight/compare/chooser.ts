import { DAY, formatDuration, HOUR, SECOND } from '../../base/duration';
import { ROUND_DURATIONS } from '../../input/profile';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import type { Engine } from '../../schema/run-settings';
import type { Run } from '../../trace/run';
import { peakStateOf } from '../health/peak-state';
import { tallyOf } from '../what-if/tally';

/** Below this a trigger interval, with the batch's own run time, leaves no room. */
const MICRO_BATCH_FLOOR = 5 * SECOND;

export interface Needs {
  /** How old a result may be when it shows. */
  freshness: number;
  kafkaToKafka: boolean;
  /** Large state, or a join by event time. */
  heavyState: boolean;
  runsSpark: boolean;
}

export interface Advice {
  engine: Engine;
  title: string;
  /** The fact that decided. */
  because: string;
}

export function chooseEngine({ freshness, kafkaToKafka, heavyState, runsSpark }: Needs): Advice {
  const wait = formatDuration(freshness);
  if (freshness >= HOUR) {
    const because = `${wait} is soon enough, so nothing needs to run all the time`;
    return runsSpark && freshness < DAY / 2
      ? {
          engine: 'spark',
          title: 'Spark, on a schedule',
          because: `${because}, and the team runs Spark already.`,
        }
      : {
          engine: 'batch',
          title: 'Batch, on a schedule',
          because: `${because}, and a batch can restate the past.`,
        };
  }
  if (kafkaToKafka && !heavyState)
    return {
      engine: 'kafka-streams',
      title: 'Kafka Streams',
      because: 'Both ends are Kafka and the state is modest, so a library will do, with no cluster to run.',
    };
  if (runsSpark && freshness >= MICRO_BATCH_FLOOR)
    return {
      engine: 'spark',
      title: 'Spark Structured Streaming',
      because: `The team runs Spark already, and ${wait} leaves room for a micro-batch.`,
    };
  const because = runsSpark
    ? `No micro-batch gives results within ${wait}, and ${heavyState ? 'the state or the join is too much for a library' : 'Kafka Streams needs Kafka at both ends'}.`
    : heavyState
      ? 'Large state and joins by event time are what its checkpoints and watermarks are for.'
      : 'Kafka Streams needs Kafka at both ends, and there is no Spark to build on.';
  return { engine: 'flink', title: 'Flink', because };
}

const LARGE_STATE = 1_000_000;

/** What a run says about its needs. Only the user knows the team. */
export function needsOf(run: Run): Needs {
  const {
    nodes,
    run: { engine, every },
  } = run.graph;
  const wait = every ?? (engine === 'batch' ? DAY : (tallyOf(run).latency ?? SECOND));
  return {
    freshness: ROUND_DURATIONS.find((each) => each >= Math.max(wait, 200)) ?? DAY,
    kafkaToKafka:
      [...run.sources.values()].every(({ table }) => table.file?.kafkaClock) &&
      nodes.every(({ settings }) => settings.delivery !== 'webhook'),
    heavyState:
      nodes.some(({ type, settings }) => type.inputs === 'sides' && settings.time !== 'processing') ||
      peakStateOf(run).value >= LARGE_STATE,
    runsSpark: engine === 'spark',
  };
}

/** The pipeline as each engine would be set up to meet a freshness. */
export function candidateFor(pipeline: Pipeline, engine: Engine, freshness: number): Pipeline {
  const interval = freshness >= HOUR ? freshness : Math.max(SECOND, Math.round(freshness / 2));
  const every = engine === 'spark' || engine === 'batch' ? formatDuration(interval) : undefined;
  return withRunSetting(withRunSetting(pipeline, ['engine'], engine), ['every'], every);
}
