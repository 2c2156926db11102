import { memo } from '../../base/memo';
import { say } from '../../base/sentence';
import { count, formatNumber } from '../../base/words';
import { rowsToRead, takenBy } from '../../input/events';
import { Forward } from '../../operator/operator';
import { onAllEngines, type Refusal } from '../../operator/plan';
import { Fate } from '../../trace/decisions';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { SourceRecords } from '../../trace/records';
import type { BehaviourOf } from '../behaviour';
import { writeSource } from './java';
import { streamsSource } from './kafka-streams';
import { absorbedBySource } from './kafka-streams-words';
import { writeSourceTable } from './sql';
import type { source } from './type';

const forwarding = onAllEngines((context) => new Forward(context));

const NO_CHANGELOG: Refusal = {
  message:
    "Spark's streaming queries only append rows: it would read these changes as plain rows. A real job applies them in foreachBatch with MERGE, which Tidemark does not simulate. Use Flink, Kafka Streams or a batch.",
  setting: ['changelog'],
};

/** By the number of a changelog's records that were read, that of its messages. */
const messagesRead = memo(({ received }: NodeReader, { first, events }: SourceRecords): Uint32Array => {
  const totals = new Uint32Array(received.length + 1);
  for (let read = 0; read < received.length; read++)
    totals[read + 1] = totals[read]! + takenBy(events, received.record.at(read) - first);
  return totals;
});

export const sourceBehaviour: BehaviourOf<typeof source> = {
  // The engine does the reading, since it owns the offsets.
  operators: {
    ...forwarding,
    'kafka-streams': streamsSource,
    spark: (node, job) => (node.stream.changesFrom ? NO_CHANGELOG : forwarding.spark(node, job)),
  },
  explainer: {
    arrival: (step, reception) =>
      reception.fate === Fate.Absorbed
        ? absorbedBySource(step, reception)
        : say`was read by ${reception.node.name}`,
    status(run, node, { received }) {
      const events = run.sources.get(node.index)!;
      const { order, partitions, log, isStatic } = events;
      const [reader, rows] = [run.of(node), rowsToRead(events)];
      const taken = log ? messagesRead(reader, run.records.sourceAt(node))[received]! : received;
      const read =
        reader.received.length > order.length
          ? `${count(taken, 'read')} of ${count(rows, 'row')}`
          : `${formatNumber(taken)} of ${formatNumber(rows)} read`;
      return [read, isStatic ? 'static table' : count(partitions.length, 'partition')];
    },
  },
  java: writeSource,
  sql: writeSourceTable,
};
