import { Phase, type Clock } from '../clock';
import { Kind, Queue, type Channel, type Sender } from './channel';

/** What an outbox needs of the job and of its task. */
export interface OutboxOwner {
  clock: Clock;
  /** The next number in the order of sending. */
  sequence(): number;
  /** Called when it has emptied after waiting since `from`. */
  unblocked(from: number): void;
}

/** A task's sending end. What a full channel cannot take waits here, in order, and the task waits with it. */
export class Outbox implements Sender {
  readonly waiting = new Queue();
  /** Since when it has waited for room: this is backpressure. */
  stalledSince: number | undefined = undefined;

  constructor(private readonly owner: OutboxOwner) {}

  send(channel: Channel, kind: Kind, value: number, key: number): void {
    const stalled = this.stalledSince !== undefined;
    if (!stalled && !channel.aligning && channel.to.isFreeFor(kind)) {
      return channel.to.handle(channel, kind, value, key);
    }
    const element = { channel, kind, value, key, start: this.owner.sequence() };
    if (!stalled && !(kind === Kind.Record && channel.full)) return channel.put(element);
    this.stalledSince ??= this.owner.clock.now;
    this.waiting.add(element);
  }

  wake(): void {
    // By way of the clock, since the receiver that made room is in the middle of a step.
    if (this.stalledSince !== undefined)
      this.owner.clock.schedule(-Infinity, Phase.Records, () => this.flush());
  }

  private flush(): void {
    const from = this.stalledSince;
    if (from === undefined) return;
    for (let next = this.waiting.first; next; next = this.waiting.first) {
      if (next.kind === Kind.Record && next.channel.full) return;
      next.channel.put(this.waiting.take());
    }
    this.stalledSince = undefined;
    this.owner.unblocked(from);
  }
}
