import { setTimeout as sleep } from 'node:timers/promises';
import {
  fetchV12,
  listOffsetsV5,
  metadataV9,
  Reader,
  ResponseError,
  createAPI,
  type Connection,
} from '@platformatic/kafka';
import { SECOND } from '../../shared/base/duration';
import { groupBy } from '../../shared/base/group-by';
import { didYouMean, quote } from '../../shared/base/words';
import type { TopicSummary } from '../../shared/protocol/capture';
import { formatAddress, type ClusterAccess } from './access';
import { Broker } from './broker';
import { Failure } from './failures';

/** What `offsets` takes for the ends of a partition, in the place of a time. */
export const EARLIEST = -2;
export const LATEST = -1;

const [OFFSET_OUT_OF_RANGE, UNKNOWN_TOPIC, INVALID_TOPIC, TOPIC_FORBIDDEN] = [1, 3, 17, 29];
/** No replica, leader epoch or fetch session. */
const NONE = -1;
const FETCH_BYTES = 4 * 2 ** 20;
const PARTITION_BYTES = { least: 2 ** 15, most: 2 ** 18 };

export type Fetched = fetchV12.FetchResponsePartition;

/** In one piece, an answer is read many times faster than in the pieces that it came in. */
const fetchApi = createAPI<Parameters<typeof fetchV12.createRequest>, fetchV12.FetchResponse>(
  fetchV12.api.key,
  fetchV12.api.version,
  fetchV12.createRequest,
  (id, key, version, reader) => fetchV12.parseResponse(id, key, version, Reader.from(reader.buffer.buffer)),
);

/** The client throws an answer that has an error in any part, where `isUsable` may know better. */
async function despiteErrors<Answer>(
  asked: Promise<Answer>,
  isUsable: (code: number) => boolean,
): Promise<Answer> {
  try {
    return await asked;
  } catch (error) {
    if (error instanceof ResponseError && error.errors.every(({ apiCode }) => isUsable(apiCode)))
      return error.response as Answer;
    throw error;
  }
}

/**
 * Reads a cluster with three requests: Metadata, ListOffsets and Fetch. The client's own consumer
 * is not used, since it joins a group.
 */
export class Cluster {
  /** How often a failure was outlasted. */
  recoveries = 0;
  readonly #brokers = new Map<string, Broker>();
  #leaders = new Map<number, Broker | undefined>();
  #isReading = false;
  readonly #closing = new AbortController();
  readonly #signal: AbortSignal;

  constructor(
    readonly access: ClusterAccess,
    signal: AbortSignal,
  ) {
    this.#signal = AbortSignal.any([signal, this.#closing.signal]);
    for (const address of access.brokers) {
      const at = formatAddress(address);
      this.#brokers.set(at, new Broker(address, `The broker at ${at}`, access, this.#signal));
    }
    this.#signal.addEventListener('abort', () => this.#brokers.forEach((broker) => broker.close()));
  }

  /** The same cluster on connections of its own, which close with these. */
  branch(): Cluster {
    return new Cluster(this.access, this.#signal);
  }

  close(): void {
    this.#closing.abort();
  }

  async topics(): Promise<TopicSummary[]> {
    return (await this.#metadata(null)).topics
      .filter(({ isInternal }) => !isInternal)
      .map(({ name, partitions }) => ({ name: name!, partitions: partitions.length }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  /** Finds a topic's partitions, and gives them in groups that share a leader. */
  async locate(topic: string): Promise<number[][]> {
    const { brokers, topics } = await this.#metadata([topic]);
    const { errorCode, partitions } = topics[0]!;
    if (errorCode === UNKNOWN_TOPIC || errorCode === INVALID_TOPIC) {
      const names = (await this.topics()).map(({ name }) => name);
      // A broker that has just started may not know its topics yet.
      throw new Failure(`There is no topic ${quote(topic)}.${didYouMean(topic, names)}`, true);
    }
    if (errorCode === TOPIC_FORBIDDEN)
      throw new Failure(
        `This user may not see the topic ${quote(topic)}. That takes the Read permission on it.`,
      );
    if (partitions.length === 0) throw new Failure(`The topic ${quote(topic)} has no partitions yet.`, true);
    const byId = new Map(
      brokers.map((address) => {
        const at = formatAddress(address);
        const name = `The cluster names its broker ${address.nodeId} as ${at} (in advertised.listeners), and that`;
        if (!this.#brokers.has(at))
          this.#brokers.set(at, new Broker(address, name, this.access, this.#signal));
        return [address.nodeId, this.#brokers.get(at)!];
      }),
    );
    this.#leaders = new Map(partitions.map((each) => [each.partitionIndex, byId.get(each.leaderId)]));
    return [...groupBy(this.#leaders.keys(), (partition) => this.#leaders.get(partition)).values()];
  }

  /** For each partition, the first message stamped at or after `time`, if any; or one of its ends. */
  async offsets(
    topic: string,
    partitions: readonly number[],
    time: number,
    committedOnly = this.access.committedOnly,
  ): Promise<Map<number, { offset: number; timestamp: number }>> {
    const answers = await this.#askLeaders(topic, partitions, async (connection, led) => {
      const wanted = led.map((partitionIndex) => ({
        partitionIndex,
        currentLeaderEpoch: NONE,
        timestamp: BigInt(time),
      }));
      const { topics } = await listOffsetsV5.api.async(connection, NONE, Number(committedOnly), [
        { name: topic, partitions: wanted },
      ]);
      return topics.flatMap((each) => each.partitions);
    });
    return new Map(
      answers
        .filter(({ offset }) => offset >= 0)
        .map(({ partitionIndex, offset, timestamp }) => [
          partitionIndex,
          { offset: Number(offset), timestamp: Number(timestamp) },
        ]),
    );
  }

  /**
   * What follows each partition's offset, waiting up to `wait` for something. The first partition is sure of
   * its share. One whose offset is gone has an `errorCode`.
   */
  async fetch(topic: string, offsets: ReadonlyMap<number, number>, wait: number): Promise<Fetched[]> {
    // A reader holds a share of every partition at once.
    const share = Math.ceil(FETCH_BYTES / this.#leaders.size);
    const partitionMaxBytes = Math.min(Math.max(share, PARTITION_BYTES.least), PARTITION_BYTES.most);
    let throttle = 0;
    const fetched = await this.#askLeaders(topic, [...offsets.keys()], async (connection, led) => {
      const partitions = led.map((partition) => ({
        partition,
        currentLeaderEpoch: NONE,
        fetchOffset: BigInt(offsets.get(partition)!),
        lastFetchedEpoch: NONE,
        partitionMaxBytes,
      }));
      const isolation = Number(this.access.committedOnly);
      const { responses, throttleTimeMs } = await despiteErrors(
        fetchApi.async(
          connection,
          wait,
          1,
          FETCH_BYTES,
          isolation,
          0,
          NONE,
          [{ topicId: topic, partitions }],
          [],
          '',
        ),
        (code) => code === OFFSET_OUT_OF_RANGE,
      );
      throttle = Math.max(throttle, throttleTimeMs);
      return responses.flatMap((each) => each.partitions);
    });
    // A broker that holds a client to its quota sends nothing, and says how long to stay away.
    if (throttle > 0) await sleep(throttle, undefined, { signal: this.#signal });
    return fetched;
  }

  /** From whichever broker answers first, so that one that hangs costs nothing. */
  async #metadata(topics: string[] | null): Promise<metadataV9.MetadataResponse> {
    this.#signal.throwIfAborted();
    const createTopics = false;
    const all = [...this.#brokers.values()];
    const free = all.filter((broker) => !broker.isBusy);
    const asked = (free.length > 0 ? free : all).map((broker) =>
      broker.ask((connection) =>
        despiteErrors(metadataV9.api.async(connection, topics, createTopics, false), () => true),
      ),
    );
    try {
      return await Promise.any(asked);
    } catch (error) {
      this.#signal.throwIfAborted();
      const failures = (error as AggregateError).errors as Failure[];
      const { message, passing } = failures.find((each) => !each.passing) ?? failures[0]!;
      throw new Failure(
        failures.length > 1 ? `None of the brokers can be used. ${message}` : message,
        passing,
      );
    }
  }

  /** Follows leaders as they move. Once reading has begun, it outlasts an election or a short restart. */
  async #askLeaders<Answer>(
    topic: string,
    partitions: readonly number[],
    request: (connection: Connection, led: number[]) => Promise<Answer[]>,
  ): Promise<Answer[]> {
    const deadline = performance.now() + (this.#isReading ? 2 * this.access.timeout : 2 * SECOND);
    for (let tries = 0; ; tries++) {
      try {
        if (tries > 0 || this.#leaders.size === 0) await this.locate(topic);
        this.#signal.throwIfAborted();
        const groups = groupBy(partitions, (partition) => this.#leaders.get(partition));
        const [leaderless] = groups.get(undefined) ?? [];
        if (leaderless !== undefined)
          throw new Failure(
            `Partition ${leaderless} has no leader: the brokers that hold it are down.`,
            true,
          );
        const answers = await Promise.all(
          Array.from(groups, ([leader, led]) => leader!.ask((connection) => request(connection, led))),
        );
        this.#isReading = true;
        if (tries > 0) this.recoveries++;
        return answers.flat();
      } catch (error) {
        // A pause of this process may use up all the time, and that is no fault of the broker's.
        const isOver = performance.now() > deadline && (tries > 0 || !this.#isReading);
        if (!(error instanceof Failure && error.passing) || isOver) throw error;
        await sleep(Math.min(50 * 2 ** tries, SECOND), undefined, { signal: this.#signal });
      }
    }
  }
}
