import type { Plans } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/decisions';
import { Stage, type StageEnvironment } from '../topology/stage';

/** A node for the length of one run. Its watermark stays at −∞ until all is read, so no row is late. */
export class BatchStage extends Stage {
  constructor(
    job: StageEnvironment,
    node: GraphNode,
    readonly plan: Plans['batch'],
  ) {
    super(job, node, plan);
  }

  override release(): void {
    const { records } = this;
    if (this.plan.sortsByTime) this.waiting.sort((a, b) => records.time(a.record) - records.time(b.record));
    super.release();
  }

  /** Brings out all that it holds. Nothing is carried over to the next run. */
  flush(): void {
    this.advance(Infinity);
    this.log.entries.closeAll(this.frame, Closing.Expired);
  }

  protected override process(record: number, key: number, input: number): void {
    if (this.plan.sortsByTime) this.fireTimers(this.records.time(record));
    super.process(record, key, input);
  }
}
