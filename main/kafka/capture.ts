// The way into this folder. Import it only when a capture is asked for: the client is slow to load.

import { ceilTo, roughDuration, SECOND } from '../../shared/base/duration';
import { BadInput } from '../../shared/base/problem';
import { capitalise, count } from '../../shared/base/words';
import type { Progress } from '../../shared/base/work';
import type {
  Captured,
  CaptureRange,
  CaptureRequest,
  KafkaAccess,
  TopicSummary,
} from '../../shared/protocol/capture';
import { clusterAccess, registryAccess } from './access';
import type { Message } from './batches';
import { ClientProperties } from './client-properties';
import { Cluster } from './cluster';
import { Decoding } from './decoding';
import { DumpFile } from './dump-file';
import { DumpLines } from './dump-lines';
import { partitionsInWords, spansOf } from './range';
import { listen, readSpans } from './reading';
import { Registry } from './registry';
import { Topic } from './topic';

export interface Watching {
  onProgress: (progress: Progress) => void;
  signal: AbortSignal;
}

const REPORT_EVERY = 100;

const readProperties = async (file?: string): Promise<ClientProperties> =>
  file === undefined ? new ClientProperties() : ClientProperties.read(file);

/** Undefined if it is stopped. */
export async function listTopics(
  { brokers, config }: KafkaAccess,
  signal: AbortSignal,
): Promise<TopicSummary[] | undefined> {
  const cluster = new Cluster(await clusterAccess(await readProperties(config), brokers), signal);
  try {
    return await cluster.topics();
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    cluster.close();
  }
}

interface Reading {
  partitions: number[];
  messages: AsyncIterable<Message[]>;
  progress(saved: string): Progress;
}

async function startReading(topic: Topic, range: CaptureRange): Promise<Reading> {
  const groups = await topic.cluster.locate(topic.name);
  const partitions = groups.flat().sort((a, b) => a - b);
  if (range.kind === 'live') {
    const { end, messages } = await listen(topic, groups, range.duration);
    const progress = (saved: string): Progress => {
      const left = Math.max(0, end - Date.now());
      return {
        doing: `Listening: ${saved}, ${roughDuration(ceilTo(left, SECOND))} left`,
        done: 1 - left / range.duration,
      };
    };
    return { partitions, messages, progress };
  }
  const spans = await spansOf(topic, partitions, range);
  const unread = (): number => spans.reduce((sum, { next, end }) => sum + Math.max(0, end - next), 0);
  const total = Math.max(1, unread());
  return {
    partitions,
    messages: readSpans(topic, spans),
    progress: (saved) => ({ doing: `Reading: ${saved}`, done: 1 - unread() / total }),
  };
}

interface Copied {
  partitions: readonly number[];
  messages: number;
  /** What ended it early. */
  error?: unknown;
}

async function copy(
  topic: Topic,
  range: CaptureRange,
  lines: DumpLines,
  file: DumpFile,
  onProgress: Watching['onProgress'],
): Promise<Copied> {
  let reading: Reading | undefined;
  let messages = 0;
  let error: unknown;
  const report = (): void => {
    const doing = topic.seen > 0 ? `Finding the range: ${count(topic.seen, 'message')} seen` : 'Connecting';
    onProgress(reading?.progress(count(messages, 'message')) ?? { doing, done: 0 });
  };
  const reporting = setInterval(report, REPORT_EVERY);
  try {
    reading = await startReading(topic, range);
    await file.append([
      JSON.stringify({ capture: { topic: topic.name, partitions: reading.partitions.length } }),
    ]);
    for await (const batch of reading.messages) {
      const decoded: string[] = [];
      try {
        for (const message of batch) decoded.push(await lines.line(message));
      } finally {
        await file.append(decoded);
        messages += decoded.length;
      }
    }
  } catch (thrown) {
    error = thrown;
  }
  clearInterval(reporting);
  topic.cluster.close();
  return { partitions: reading?.partitions ?? [], messages, error };
}

/**
 * Saves a range of a topic as a dump. If it ends early, what it has is kept. With nothing to keep it
 * leaves no file, and throws why; or gives undefined, if it was stopped.
 */
export async function capture(
  request: CaptureRequest,
  { onProgress, signal }: Watching,
): Promise<Captured | undefined> {
  const properties = await readProperties(request.config);
  const access = await clusterAccess(properties, request.brokers);
  const registry = await registryAccess(properties, request.registry);
  const decoding = new Decoding(request.topic, registry && new Registry(registry, signal));
  const lines = new DumpLines(request.topic, decoding, properties);
  const file = await DumpFile.create(request.out, request.replace);
  const topic = new Topic(new Cluster(access, signal), request.topic, new Set());
  const { partitions, messages, error } = await copy(topic, request.range, lines, file, onProgress);

  const stopped = error !== undefined && signal.aborted;
  if (messages === 0 && (error || file.rival)) {
    await file.discard();
    if (stopped) return undefined;
    throw (
      error ??
      new BadInput({
        file: request.out,
        message: 'There is no message in this range, so the file is as it was.',
      })
    );
  }
  const isComplete = !error && !lines.failure;
  await file.keep({ replacing: isComplete });
  if (error && !stopped && !(error instanceof BadInput)) throw error;
  const empty = partitions.filter((partition) => !lines.partitions.has(partition));
  const isBeside = file.rival !== undefined && !isComplete;
  return {
    file: isBeside ? file.path : request.out,
    messages,
    partitions: partitions.length,
    stopped,
    failure: error instanceof BadInput && !stopped ? error.message : lines.failure,
    notes: [
      isBeside && 'The file that this was to replace is as it was.',
      messages > 0 &&
        empty.length > 0 &&
        `${capitalise(partitionsInWords(empty))} had no message in this range. The dump keeps empty partitions, since they hold a watermark back.`,
      ...topic.notes,
      ...lines.notes,
    ].filter((note) => note !== false),
  };
}
