import { Phase } from '../../engine/clock';
import { Operator, type Context } from '../../operator/operator';
import { choice, duration, fields, toggle, type Parsed } from '../../schema/settings';
import { merged, type Stream } from '../../schema/stream';
import { FrameKind, NEVER } from '../../trace/frames';
import type { Transaction } from '../../trace/node-log';
import { defineNode } from '../../schema/node-type';

const DELIVERIES = {
  append: 'Append',
  idempotent: 'Idempotent',
  transactional: 'Transactional',
  webhook: 'Webhook',
};

const transactional = ({ delivery }: Readonly<Record<string, unknown>>): boolean =>
  delivery === 'transactional';

const sinkSettings = {
  delivery: choice(
    'Delivery',
    'Append shows each write at once. Idempotent keeps one row per id. Transactional shows writes when a checkpoint completes. A webhook call is never undone.',
    DELIVERIES,
  ).or('append'),
  idFields: fields('Id fields', "What tells one row from another, or a webhook's idempotency key.")
    .optional('idempotent: key and window. Webhook: none')
    .when(({ delivery }) => delivery === 'idempotent' || delivery === 'webhook'),
  transactionTimeout: duration(
    'Transaction timeout',
    'A transaction older than this at its commit is lost.',
    1,
  )
    .optional('never')
    .like('15m')
    .when(transactional),
  readUncommitted: toggle(
    'Read uncommitted',
    'The reader does not wait for commits, as a Kafka consumer by default.',
  )
    .or(false)
    .when(transactional),
};

export type SinkSettings = Parsed<typeof sinkSettings>;

/** The fields by which the outside world tells repeats; none if it cannot. */
export function idFieldsOf({ delivery, idFields }: SinkSettings, stream: Stream): readonly string[] {
  if (delivery === 'idempotent') return idFields ?? stream.windowFields ?? stream.key ?? [];
  return delivery === 'webhook' ? (idFields ?? []) : [];
}

/** A write is done once it is in the log; what a reader makes of it is a query on the trace. */
class Writer extends Operator {
  override onRecord(): void {}
}

/** Two-phase commit: a barrier closes the open transaction, and the complete checkpoint commits it. */
class TransactionalWriter extends Operator {
  /** Undefined until it has a write. */
  private open?: Transaction;
  private openedAt: number;
  /** Closed and waiting for their checkpoint, as indexes into the log's transactions. */
  private closed: number[] = [];
  private committing: number[] = [];
  private openIndex = 0;

  constructor(
    private readonly timeout: number,
    context: Context,
  ) {
    super(context);
    this.openedAt = Math.max(context.clock.now, context.run.arrivals[0]);
  }

  override get awaitsCheckpoint(): boolean {
    return this.open !== undefined || this.closed.length > 0;
  }

  override onRecord(): void {
    const { transactions, taken } = this.context.log;
    if (!this.open) {
      this.open = { writes: [], openedAt: this.openedAt, outcome: 'pending', settled: NEVER };
      this.openIndex = transactions.push(this.open) - 1;
    }
    this.open.writes.push(taken.frame.length - 1);
  }

  override onBarrier(checkpoint: number): void {
    this.openedAt = this.context.clock.now;
    if (!this.open) return;
    this.open.checkpoint = checkpoint;
    this.closed.push(this.openIndex);
    this.open = undefined;
  }

  override onCheckpointComplete(checkpoint: number): void {
    const { transactions } = this.context.log;
    const covered = this.closed.filter((index) => transactions[index]!.checkpoint! <= checkpoint);
    this.closed = this.closed.slice(covered.length);
    for (const index of covered) this.commit(index);
  }

  override snapshot(): number[] {
    return [...this.committing, ...this.closed];
  }

  /** What the checkpoint covered but the crash left uncommitted, the restart commits. */
  override restore(snapshots: readonly unknown[]): void {
    const { log } = this.context;
    for (const index of (snapshots as number[][]).flat()) {
      if (log.transactions[index]!.outcome === 'pending') this.commit(index);
    }
  }

  private commit(index: number): void {
    const { context } = this;
    const { clock, node, log } = context;
    const transaction = log.transactions[index]!;
    const settle = (): void => {
      transaction.outcome = clock.now - transaction.openedAt > this.timeout ? 'expired' : 'committed';
      transaction.settled = context.frame;
    };
    if (node.cost === 0) return settle();
    this.committing.push(index);
    clock.schedule(clock.now + node.cost, Phase.Records, () => {
      this.committing.shift();
      // After a restart, several subtasks may have been handed the same transaction.
      if (transaction.outcome !== 'pending') return;
      context.beginFrame(FrameKind.Commit, index);
      settle();
    });
  }
}

export const sink = defineNode({
  name: 'sink',
  title: 'Sink',
  group: 'Output',
  purpose:
    'Where results leave the job and become effects. After a crash the job writes some again, and the delivery decides whether anyone outside can tell.',
  inputs: 'many',
  outputs: 'none',
  scales: true,
  settings: sinkSettings,
  starter: {},
  summary: ({ delivery }) => DELIVERIES[delivery],

  stream(settings, inputs, check) {
    const stream = inputs.length === 1 ? inputs[0]! : merged(inputs);
    const ids = idFieldsOf(settings, stream);
    if (settings.delivery === 'idempotent' && ids.length === 0) {
      check.refuse('These records have no key or window to tell them apart. Give the fields that do.', [
        'idFields',
      ]);
    }
    for (const field of ids) check.field(stream, field, ['idFields']);
    return stream;
  },

  operator: ({ delivery, transactionTimeout = Infinity }, context) =>
    delivery === 'transactional' ? new TransactionalWriter(transactionTimeout, context) : new Writer(context),
});
