import { BadInput } from '../../base/problem';
import { quote } from '../../base/words';
import type { OperatorContext, SinkContext } from '../../operator/context';
import type { Committer, Operator } from '../../operator/operator';
import type { Operators, Plan } from '../../operator/plan';
import type { SinkNode } from './type';

/** A write is done once it is received; what a reader makes of it is a query on the trace. */
function writer(node: SinkNode): Plan<OperatorContext> {
  return { create: (context) => ({ onRecord: nullCheck(node, context) }) };
}

function nullCheck({ id, settings }: SinkNode, { records }: OperatorContext): (record: number) => void {
  const fields = (settings.notNull ?? []).map((name) => ({ name, read: records.reader(name) }));
  return (record) => {
    records.useAll(record);
    for (const { name, read } of fields) {
      if (read(record) !== null) continue;
      const place = records.place(record);
      const row = place ? `the row from ${place} of its source` : quote(records.row(record));
      const message = `Flink would fail the job: ${name} is NOT NULL or part of the primary key, but is NULL in ${row}. Filter such rows out, or use COALESCE.`;
      throw new BadInput({ node: id, message, failsJob: true });
    }
  };
}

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
  private readonly check: (record: number) => void;
  /** Undefined until it has a write. */
  private open: OpenTransaction | undefined = undefined;
  /** Waiting for their checkpoint. */
  private closed: OpenTransaction[] = [];
  private readonly committing: OpenTransaction[] = [];

  constructor(
    private readonly node: SinkNode,
    private readonly context: SinkContext,
  ) {
    this.transactions = context.transactions;
    this.check = nullCheck(node, context);
  }

  get awaitsCheckpoint(): boolean {
    return this.open !== undefined || this.closed.length > 0;
  }

  onRecord(record: number): void {
    this.check(record);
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
    : writer(node);
}

export const sinkOperators: Operators<SinkNode['type']['settings']> = {
  flink: streaming,
  'kafka-streams': streaming,
  // The batch decides when a write goes out.
  spark: writer,
  batch: writer,
};
