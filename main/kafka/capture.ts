// The way into this folder. Import it only when a capture is asked for: the client is slow to load.

import { ceilTo, formatDuration, roughDuration, SECOND } from '../../shared/base/duration';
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
import { listen } from './listening';
import { cutRange, partitionsInWords, whyEmpty } from './range';
import { readSpans } from './reading';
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
  /** The partitions that may not have been quiet, if they give nothing. */
  unsure: number[];
  messages: AsyncIterable<Message[]>;
  progress(saved: number): Progress;
  whyEmpty(): Promise<string>;
}

async function startReading(topic: Topic, range: CaptureRange): Promise<Reading> {
  const groups = await topic.cluster.locate(topic.name);
  const partitions = groups.flat().sort((a, b) => a - b);
  if (range.kind === 'live') {
    const { end, messages } = await listen(topic, groups, range.duration);
    const progress = (saved: number): Progress => {
      const left = Math.max(0, end - Date.now());
      return {
        doing: `Listening: ${count(saved, 'message')}, ${roughDuration(ceilTo(left, SECOND))} left`,
        done: 1 - left / range.duration,
      };
    };
    const silence = `No message arrived in ${formatDuration(range.duration)}.`;
    return { partitions, unsure: [], messages, progress, whyEmpty: async () => silence };
  }
  const cut = await cutRange(topic, partitions, range);
  const seenBefore = topic.seen;
  const total = (): number =>
    cut.spans.reduce((sum, { next, end }) => sum + Math.max(0, end - next), topic.seen - seenBefore);
  return {
    partitions,
    unsure: cut.unsure,
    messages: readSpans(topic, cut),
    progress: (saved) => ({
      doing: `Reading: ${count(saved, 'message')}`,
      done: saved / Math.max(1, total()),
    }),
    whyEmpty: () => whyEmpty(topic, partitions),
  };
}

interface Copied {
  reading?: Reading;
  messages: number;
  /** What ended it early, or why it has no message. */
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
  let decodingSince = Infinity;
  const report = (): void => {
    const doing = topic.seen > 0 ? `Finding the range: ${count(topic.seen, 'message')} seen` : 'Connecting';
    const progress = reading?.progress(messages) ?? { doing, done: 0 };
    // Decoding waits for nothing else.
    const isWaiting = performance.now() - decodingSince > SECOND;
    onProgress(isWaiting ? { ...progress, doing: 'Waiting for the schema registry' } : progress);
  };
  const reporting = setInterval(report, REPORT_EVERY);
  try {
    reading = await startReading(topic, range);
    await file.append([
      JSON.stringify({ capture: { topic: topic.name, partitions: reading.partitions.length } }),
    ]);
    for await (const batch of reading.messages) {
      const decoded: string[] = [];
      decodingSince = performance.now();
      try {
        for (const message of batch) decoded.push(await lines.line(message));
      } finally {
        decodingSince = Infinity;
        await file.append(decoded);
        messages += decoded.length;
      }
    }
    if (messages === 0)
      error = new BadInput({ message: [await reading.whyEmpty(), ...notesOn(topic)].join(' ') });
  } catch (thrown) {
    error = thrown;
  }
  clearInterval(reporting);
  topic.cluster.close();
  return { reading, messages, error };
}

function notesOn({ skewed, notes }: Topic): string[] {
  if (skewed.size === 0) return [...notes];
  const where = partitionsInWords([...skewed].sort((a, b) => a - b));
  return [
    `In ${where}, a timestamp is far ahead of those that follow it, as from a fast clock. It starts and ends no range. If the dump has it, the replay may show a stall there that is not real; a live capture has true arrival times.`,
    ...notes,
  ];
}

function notesOnEmpty({ partitions, unsure }: Reading, filled: ReadonlySet<number>): string[] {
  const empty = partitions.filter((partition) => !filled.has(partition));
  const quiet = empty.filter((partition) => !unsure.includes(partition));
  const doubtful = empty.filter((partition) => unsure.includes(partition));
  return [
    quiet.length > 0 &&
      `${capitalise(partitionsInWords(quiet))} had no message in this range. The dump keeps empty partitions, since they hold a watermark back.`,
    doubtful.length > 0 &&
      `The dump has nothing of ${partitionsInWords(doubtful)}, which may not have been quiet: timestamps that are early or late can have the same effect. Before you trust a stall there, capture a wider range, or live.`,
  ].filter((note) => note !== false);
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
  const { reading, messages, error } = await copy(topic, request.range, lines, file, onProgress);

  const stopped = error !== undefined && signal.aborted;
  if (!reading || messages === 0) {
    await file.discard();
    if (stopped) return undefined;
    throw error;
  }
  const isComplete = !error && !lines.failure;
  await file.keep({ replacing: isComplete });
  if (error && !stopped && !(error instanceof BadInput)) throw error;
  const isBeside = file.rival !== undefined && !isComplete;
  return {
    file: isBeside ? file.path : request.out,
    messages,
    partitions: reading.partitions.length,
    stopped,
    failure: error instanceof BadInput && !stopped ? error.message : lines.failure,
    undecodable: lines.failure !== undefined,
    notes: [
      isBeside && 'The file that this was to replace is as it was.',
      ...notesOnEmpty(reading, lines.partitions),
      ...notesOn(topic),
      ...lines.notes,
    ].filter((note) => note !== false),
  };
}
