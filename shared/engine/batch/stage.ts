import { dedupe } from '../../nodes/dedupe/type';
import { window } from '../../nodes/window/type';
import { WindowOperator } from '../../nodes/window/window-operator';
import { isA, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import { NEVER } from '../../trace/frames';
import { batchedOperator } from '../topology/batched-job';
import { Stage, type Surroundings } from '../topology/stage';
import { withoutTriggers } from '../topology/windows';

/** A node for the length of one run. Its watermark stays at −∞ until all is read, so no row is late. */
export class BatchStage extends Stage {
  /** Whether it takes its rows in order of event time, which is how a time to live works with no watermark. */
  readonly sorts: boolean;
  private readonly firstEntry = this.log.entries.length;

  constructor(job: Surroundings, node: GraphNode) {
    super(job, node);
    this.sorts = isA(node, dedupe) && node.settings.ttl !== undefined;
    this.operator = isA(node, window)
      ? new WindowOperator(withoutTriggers(node.settings, this), this)
      : batchedOperator(this);
  }

  override release(): void {
    const { records } = this.run;
    if (this.sorts) this.waiting.sort((a, b) => records.time(a.record) - records.time(b.record));
    super.release();
  }

  /** Brings out all that it holds. Nothing is carried over to the next run. */
  flush(): void {
    const { entries } = this.log;
    this.advance(Infinity);
    for (let entry = this.firstEntry; entry < entries.length; entry++) {
      if (entries.closed.at(entry) === NEVER) entries.close(this.frame, entry, Closing.Expired);
    }
  }

  protected override process(record: number, key: number, input: number): void {
    if (this.sorts) this.operator.onWatermark(this.run.records.time(record));
    super.process(record, key, input);
  }
}
