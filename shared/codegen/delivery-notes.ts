import { formatDuration, MINUTE } from '../base/duration';
import { list } from '../base/words';
import type { Graph, GraphNode } from '../schema/graph';

/** A broker's `transaction.max.timeout.ms`, unless it is told otherwise. */
const BROKER_MAXIMUM = 15 * MINUTE;

/** The `transaction.timeout.ms` that an export must write for a sink; undefined if it is not transactional. */
export function transactionTimeoutOf({ settings }: Pick<GraphNode, 'settings'>): number | undefined {
  if (settings.delivery !== 'transactional') return undefined;
  return (settings.transactionTimeout as number | undefined) ?? BROKER_MAXIMUM;
}

function timeoutNotes(sink: GraphNode, interval: number | undefined): (string | false)[] {
  const timeout = transactionTimeoutOf(sink)!;
  const [own, most] = [timeout, BROKER_MAXIMUM].map(formatDuration);
  const subject = `The transaction timeout of ${sink.name}, ${own},`;
  return [
    sink.settings.transactionTimeout === undefined &&
      `${sink.name} sets no transaction timeout. Flink's own default of 1h is above the ${most} that a Kafka broker allows by default, so it gets ${own}. If the job is down for longer, writes that await their commit are lost.`,
    timeout > BROKER_MAXIMUM &&
      `${subject} is above the ${most} that a Kafka broker allows by default. Raise the brokers' transaction.max.timeout.ms, or the sink fails as it starts.`,
    interval !== undefined &&
      timeout <= interval &&
      `${subject} is ${timeout < interval ? 'below' : 'no longer than'} the checkpoint interval of ${formatDuration(interval)}, so Kafka can abort a transaction before its commit, and its writes are lost. Make it longer than the interval, a checkpoint and a restart together.`,
  ];
}

/** Where a job's sinks would not deliver on Kafka as they promise. The words fit a Java project and a SQL script. */
export function deliveryNotes({ nodes, run: { checkpointEvery } }: Graph): string[] {
  const sinks = nodes.filter(({ type }) => type.outputs === 'none');
  const exact = sinks.filter((sink) => transactionTimeoutOf(sink) !== undefined);
  const others = sinks.filter((sink) => !exact.includes(sink));
  const unguarded = (some: readonly GraphNode[], outcome: (names: string) => string): string | false =>
    checkpointEvery === undefined &&
    some.length > 0 &&
    `The job takes no checkpoints, so ${outcome(list(some.map(({ name }) => name)))}. Set a checkpoint interval.`;
  return [
    ...exact.flatMap((sink) => timeoutNotes(sink, checkpointEvery)),
    unguarded(
      exact,
      (names) =>
        `on Kafka the transactions of ${names} never commit, and a read-committed consumer sees nothing`,
    ),
    unguarded(
      others,
      (names) =>
        `at-least-once delivery to ${names} is not guaranteed: after a failure the job has no state or offsets to go back to`,
    ),
  ].filter((note) => note !== false);
}
