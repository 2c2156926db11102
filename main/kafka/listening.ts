// An arrival time is true only while this process runs and the brokers answer, so a lapse of either ends a live capture.

import { PassThrough } from 'node:stream';
import { formatDuration, roughDuration, SECOND } from '../../shared/base/duration';
import type { Message } from './batches';
import { LATEST } from './cluster';
import { Failure } from './failures';
import { partitionsInWords } from './range';
import { Topic, type Span } from './topic';

/** The longest wait for an answer, and so the most that a stamp can be late. */
const LAPSE = 2 * SECOND;
const BEAT = 100;
const SO_IT_ENDED = 'Later arrival times would be wrong, so the live capture ended there.';

/** Tells a pause of this process from the silence of a broker. It goes by the wall clock, since no other counts a sleep. */
class Pulse {
  #last = Date.now();
  #pause = { end: 0, length: 0 };
  readonly #timer = setInterval(() => this.#beat(), BEAT);

  #beat(): void {
    const now = Date.now();
    if (now - this.#last > LAPSE / 2) this.#pause = { end: now, length: now - this.#last };
    this.#last = now;
  }

  pauseSince(time: number): Failure | undefined {
    this.#beat();
    if (this.#pause.end <= time) return undefined;
    return new Failure(
      `Tidemark was paused for ${roughDuration(this.#pause.length)}, as by Ctrl-Z or a machine that sleeps or is overloaded. ${SO_IT_ENDED}`,
    );
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}

/** Partitions that share a leader, on a connection of their own. */
interface Group {
  topic: Topic;
  spans: Span[];
  /** When it last had an answer. */
  heard: number;
}

/** Writes what comes to the groups until the time `end`, stamped as it does. */
async function follow(groups: readonly Group[], end: number, arrivals: PassThrough): Promise<void> {
  const pulse = new Pulse();
  let arrived = Date.now();
  async function followOne(group: Group): Promise<void> {
    const { topic, spans } = group;
    group.heard = arrived;
    while (group.heard < end) {
      const read = await topic.advance(spans).catch((error: unknown) => {
        throw pulse.pauseSince(group.heard) ?? error;
      });
      // The system's clock may be set back.
      arrived = Math.max(arrived, Date.now());
      if (arrived - group.heard > LAPSE) {
        const partitions = partitionsInWords(spans.map(({ partition }) => partition).sort((a, b) => a - b));
        const silence = `The broker of ${partitions} gave no answer for ${roughDuration(arrived - group.heard)}.`;
        throw pulse.pauseSince(group.heard) ?? new Failure(`${silence} ${SO_IT_ENDED}`);
      }
      // To go on without another group would make its partitions look stalled. That one will say why.
      if (groups.some(({ heard }) => arrived - heard > LAPSE)) break;
      group.heard = arrived;
      const messages = [...read.values()].flat();
      for (const message of messages) message.arrived = arrived;
      if (arrivals.writable) arrivals.write(messages);
      if (topic.cluster.recoveries > 0)
        topic.notes.add(
          `A broker was out of reach for a moment, so a few arrival times may be up to ${formatDuration(LAPSE)} late.`,
        );
      // Only the first is sure of its share of an answer.
      spans.push(spans.shift()!);
    }
    group.heard = Infinity;
  }
  await Promise.all(groups.map(followOne)).finally(() => pulse.stop());
}

/**
 * Starts to listen at the end of each partition. No group of them waits for another, or for its messages
 * to be taken, so that neither a quiet broker nor a slow registry delays a stamp.
 */
export async function listen(
  { cluster, name, notes }: Topic,
  byLeader: readonly (readonly number[])[],
  duration: number,
): Promise<{ end: number; messages: AsyncIterable<Message[]> }> {
  const groups = await Promise.all(
    byLeader.map(async (partitions): Promise<Group> => {
      const topic = new Topic(cluster.branch(), name, notes);
      const ends = await topic.cluster.offsets(name, partitions, LATEST);
      const spans = Array.from(ends, ([partition, { offset }]) => ({
        partition,
        next: offset,
        end: Infinity,
      }));
      return { topic, spans, heard: Date.now() };
    }),
  );
  const end = Date.now() + duration;
  const arrivals = new PassThrough({ objectMode: true });
  const following = follow(groups, end, arrivals);
  void following.catch(() => {}).then(() => arrivals.end());
  async function* messages(): AsyncGenerator<Message[]> {
    yield* arrivals;
    await following;
  }
  return { end, messages: messages() };
}
