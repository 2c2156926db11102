import type { OperatorContext, SinkContext } from '../../operator/context';
import type { Committer, Operator } from '../../operator/operator';
import type { Operators, Plan } from '../../operator/plan';
import type { SinkNode } from './type';

/** A write is done once it is received; what a reader makes of it is a query on the trace. */
const writer: Plan<OperatorContext> = { create: () => ({ onRecord() {} }) };

interface OpenTransaction {
  id: number;
  openedAt: number;
  /** The checkpoint whose barrier closed it. */
  checkpoint?: number;
}

/** Two-phase commit: a barrier closes the open transaction, and the complete checkpoint commits it. */
class TransactionalWriter implements Operator, Committer {
  readonly committer = this;
  private readonly transactions: SinkContext['transactions'];
  /** Undefined until it has a write. */
  private open?: OpenTransaction;
  /** Waiting for their checkpoint. */
  private closed: OpenTransaction[] = [];
  private readonly committing: OpenTransaction[] = [];

  constructor(
    private readonly node: SinkNode,
    private readonly context: SinkContext,
  ) {
    this.transactions = context.transactions;
  }

  get awaitsCheckpoint(): boolean {
    return this.open !== undefined || this.closed.length > 0;
  }

  onRecord(): void {
    const { context, transactions } = this;
    // Kafka's clock for a transaction starts when its first write adds a partition to it.
    this.open ??= { id: transactions.begin(), openedAt: context.now };
    transactions.write(this.open.id);
  }

  onBarrier(checkpoint: number): void {
    if (!this.open) return;
    this.transactions.preCommit(this.open.id, checkpoint);
    this.closed.push({ ...this.open, checkpoint });
    this.open = undefined;
  }

  onCheckpointComplete(checkpoint: number): void {
    const covered = this.closed.filter((transaction) => transaction.checkpoint! <= checkpoint);
    this.closed = this.closed.slice(covered.length);
    for (const transaction of covered) this.commit(transaction);
  }

  snapshot(): OpenTransaction[] {
    return [...this.committing, ...this.closed];
  }

  /** What the checkpoint covered but the crash left uncommitted, the restart commits: at each subtask, and the first counts. */
  restore(snapshots: readonly unknown[]): void {
    for (const transaction of (snapshots as OpenTransaction[][]).flat()) {
      if (this.transactions.isPending(transaction.id)) this.commit(transaction);
    }
  }

  private commit(transaction: OpenTransaction): void {
    const { context } = this;
    const { cost, settings } = this.node;
    const settle = (): void => {
      const expired = context.now - transaction.openedAt > (settings.transactionTimeout ?? Infinity);
      this.transactions.settle(transaction.id, expired ? 'expired' : 'committed', cost > 0);
    };
    if (cost === 0) return settle();
    this.committing.push(transaction);
    context.after(cost, () => {
      this.committing.shift();
      settle();
    });
  }
}

function streaming(node: SinkNode): Plan<SinkContext> {
  return node.settings.delivery === 'transactional'
    ? { create: (context) => new TransactionalWriter(node, context) }
    : writer;
}

export const sinkOperators: Operators<SinkNode['type']['settings']> = {
  flink: streaming,
  'kafka-streams': streaming,
  // The batch decides when a write goes out.
  spark: () => writer,
  batch: () => writer,
};
