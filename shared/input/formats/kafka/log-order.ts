import { groupBy } from '../../../base/group-by';
import type { TableBuilder } from '../table-builder';
import { addMessage, type Message } from './messages';

/** A file whose first messages are in order is taken to stay so, and is not held in memory. */
const JUDGED = 20_000;

const logOf = ({ kafka }: Message): string => `${kafka.partition as number} ${kafka.topic as string}`;
const offsetOf = ({ kafka }: Message): number => (kafka.offset ?? 0) as number;

/** Adds messages in the order of their offsets. A web console exports them as it shows them, often newest first. */
export class LogOrder {
  private held: Message[] | undefined = [];
  private readonly offsets = new Map<string, number>();
  private isOrdered = true;

  constructor(private readonly builder: TableBuilder) {}

  add(message: Message): void {
    if (!this.held) return addMessage(this.builder, message);
    this.isOrdered &&= offsetOf(message) >= (this.offsets.get(logOf(message)) ?? 0);
    this.offsets.set(logOf(message), offsetOf(message));
    if (this.held.push(message) >= JUDGED && this.isOrdered) this.end();
  }

  end(): void {
    const { builder, held = [] } = this;
    this.held = undefined;
    if (!this.isOrdered)
      builder.note(
        'log-order',
        'notice',
        'The messages are not in the order of their offsets, as when an export is newest first, so they were put in that order. Rows are numbered in it.',
      );
    for (const message of this.isOrdered ? held : sorted(held)) addMessage(builder, message);
  }
}

/** Each partition by offset, and all merged by their timestamps. */
function sorted(messages: Message[]): Message[] {
  const timed = [...groupBy(messages, logOf).values()].flatMap((log) => {
    let newest = 0;
    return log
      .toSorted((a, b) => offsetOf(a) - offsetOf(b))
      .map((message) => ({
        message,
        time: (newest = Math.max(newest, Number(message.kafka.timestamp) || 0)),
      }));
  });
  return timed.sort((a, b) => a.time - b.time).map(({ message }) => message);
}
