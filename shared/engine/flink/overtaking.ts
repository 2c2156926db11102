import { Kind, type Channel, type Receiver, type Sender } from './channel';

/** A record that an unaligned barrier overtook on an edge. */
export interface InFlight {
  edge: number;
  record: number;
  key: number;
}

/**
 * The barrier of an unaligned checkpoint. A task takes its snapshot when the first of its inputs brings it, so a
 * record that is sent before the sender's snapshot and handled after the receiver's is in neither. This keeps those.
 */
export class Overtaking {
  /** Those of one channel are in order. */
  readonly inFlight: InFlight[] = [];
  /** For both ends of each task that has taken its snapshot, the place of that in the order of sending. */
  private readonly cuts = new Map<Sender | Receiver, number>();

  constructor(readonly checkpoint: number) {}

  hasPassed(end: Sender | Receiver): boolean {
    return this.cuts.has(end);
  }

  pass(task: Receiver & { outbox: Sender; inputs: readonly Channel[] }, cut: number): void {
    this.cuts.set(task, cut).set(task.outbox, cut);
    for (const channel of task.inputs) {
      const before = this.cuts.get(channel.from) ?? Infinity;
      for (const element of [...channel.queue.all(), ...channel.from.waiting.all()]) {
        if (element.channel === channel && element.kind === Kind.Record && element.start < before)
          this.keep(channel, element.value, element.key);
      }
    }
  }

  /** Must be told of each record that is sent while the checkpoint is under way. */
  sent(channel: Channel, record: number, key: number): void {
    if (this.hasPassed(channel.to) && !this.hasPassed(channel.from)) this.keep(channel, record, key);
  }

  private keep({ edge }: Channel, record: number, key: number): void {
    this.inFlight.push({ edge: edge.index, record, key });
  }
}
