import { dedupe } from '../../nodes/dedupe/type';
import { join } from '../../nodes/join/type';
import { watermark } from '../../nodes/watermark/type';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import { NO_RECORD } from '../../trace/records';
import { batchedOperator } from '../topology/batched-job';
import { Stage, type Surroundings } from '../topology/stage';
import { withoutTriggers } from '../topology/windows';
import { SparkWindows } from './windows';

export class SparkStage extends Stage {
  /** For a watermark node, the record with the largest event time so far. */
  newest = NO_RECORD;
  private readonly measures: boolean;
  /** A window judges a row by the window's end. These judge it by its own time. */
  private readonly dropsLate: boolean;

  constructor(job: Surroundings, node: GraphNode) {
    super(job, node);
    this.measures = isA(node, watermark);
    this.dropsLate = isA(node, join) || (isA(node, dedupe) && node.settings.ttl !== undefined);
    this.operator = isA(node, window)
      ? new SparkWindows(withoutTriggers(node.settings, this), this)
      : batchedOperator(this);
  }

  protected override process(record: number, key: number, input: number): void {
    const { records } = this.run;
    if (this.dropsLate && records.time(record) <= this.watermark) return this.drop();
    if (this.measures && (this.newest === NO_RECORD || records.time(record) > records.time(this.newest))) {
      this.newest = record;
    }
    super.process(record, key, input);
  }
}
