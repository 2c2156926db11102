import { DAY, formatDuration, HOUR, SECOND } from '../../base/duration';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import { runsInBatches, type Engine } from '../../schema/run-settings';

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

/** The pipeline as each engine would be set up to meet a freshness. */
export function candidateFor(pipeline: Pipeline, engine: Engine, freshness: number): Pipeline {
  const interval = freshness >= HOUR ? freshness : Math.max(SECOND, Math.round(freshness / 2));
  const every = runsInBatches(engine) ? formatDuration(interval) : undefined;
  return withRunSetting(withRunSetting(pipeline, ['engine'], engine), ['every'], every);
}
