import type { Fetched } from './cluster';
import { Failure } from './failures';

export interface Message {
  partition: number;
  offset: number;
  /** Negative if it has none. */
  timestamp: number;
  /** Whether the broker set the timestamp, not the producer. */
  isAppendTime: boolean;
  key: Buffer | null;
  value: Buffer | null;
  headers: [name: Buffer | null, value: Buffer | null][];
  /** When it reached this machine, in a live capture. */
  arrived?: number;
}

// Bits of a batch's attributes.
const APPEND_TIME = 1 << 3;
const TRANSACTIONAL = 1 << 4;
const CONTROL = 1 << 5;
/** The type in the key of a control record. */
const ABORT = 0;

/**
 * The messages that a consumer would see from the offset `from`, and the offset to fetch next.
 * The broker sends whole batches, aborted ones too, and lists the transactions to leave out.
 */
export function messagesOf(fetched: Fetched, from: number): { messages: Message[]; next: number } {
  const { partitionIndex: partition, records: batches = [] } = fetched;
  const upcoming = fetched.abortedTransactions.toSorted((a, b) => Number(b.firstOffset - a.firstOffset));
  const aborting = new Set<bigint>();
  const messages: Message[] = [];
  let next = from;
  for (const { magic, attributes, producerId, records, ...batch } of batches) {
    if (magic !== 2)
      throw new Failure(
        `Partition ${partition} has messages in the format from before Kafka 0.11, which is not supported.`,
      );
    const first = Number(batch.firstOffset);
    // Compaction may have removed its last messages, or all of them.
    const last = first + batch.lastOffsetDelta;
    next = Math.max(next, last + 1);
    while (upcoming.length > 0 && upcoming.at(-1)!.firstOffset <= last)
      aborting.add(upcoming.pop()!.producerId);
    if (attributes & CONTROL) {
      if (records[0]?.key?.readInt16BE(2) === ABORT) aborting.delete(producerId);
      continue;
    }
    if (attributes & TRANSACTIONAL && aborting.has(producerId)) continue;
    const isAppendTime = (attributes & APPEND_TIME) !== 0;
    for (const { offsetDelta, timestampDelta, key, value, headers } of records) {
      const offset = first + offsetDelta;
      const timestamp = Number(isAppendTime ? batch.maxTimestamp : batch.firstTimestamp + timestampDelta);
      if (offset >= from) messages.push({ partition, offset, timestamp, isAppendTime, key, value, headers });
    }
  }
  return { messages, next };
}
