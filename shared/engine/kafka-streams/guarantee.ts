import { formatDuration, SECOND } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { sink, type SinkNode } from '../../nodes/sink/type';
import { isA, type Graph } from '../../schema/graph';

/** The `transaction.timeout.ms` that the library gives its producer. */
const DEFAULT_TIMEOUT = 10 * SECOND;

function transactionalSinks({ nodes }: Graph): SinkNode[] {
  return nodes.flatMap((node) =>
    isA(node, sink) && node.settings.delivery === 'transactional' ? [node] : [],
  );
}

/** A transactional sink stands for `exactly_once_v2`. Without one the application runs at least once. */
export function isExactlyOnce(graph: Graph): boolean {
  return transactionalSinks(graph).length > 0;
}

/** `commit.interval.ms`, with the library's default for each guarantee. */
export function commitInterval(graph: Graph): number {
  return graph.run.checkpointEvery ?? (isExactlyOnce(graph) ? 100 : 30 * SECOND);
}

/** Throws `BadInput` where `StreamsConfig` throws. */
export function checkTransactionTimeout(graph: Graph): void {
  const interval = commitInterval(graph);
  for (const { id, settings } of transactionalSinks(graph)) {
    const { transactionTimeout: timeout = Infinity } = settings;
    if (interval <= timeout) continue;
    throw new BadInput({
      node: id,
      setting: ['transactionTimeout'],
      message: `Kafka Streams refuses to start exactly-once with a commit interval (${formatDuration(interval)}) above its transaction timeout (${formatDuration(timeout)}). Raise the timeout, or commit more often.`,
      remedy: { setting: ['run', 'checkpointEvery'], values: [formatDuration(timeout)] },
    });
  }
}

/** No stated timeout means that none runs out, so the job runs. This says when a real one must raise the default. */
export function defaultTimeoutNote(graph: Graph): string | undefined {
  const [interval, sinks] = [commitInterval(graph), transactionalSinks(graph)];
  if (sinks.length === 0 || interval <= DEFAULT_TIMEOUT) return undefined;
  if (sinks.some(({ settings }) => settings.transactionTimeout !== undefined)) return undefined;
  return `This run has no transaction timeout, but a real application refuses to start unless transaction.timeout.ms is raised from its default of ${formatDuration(DEFAULT_TIMEOUT)} to at least the commit interval of ${formatDuration(interval)}.`;
}
