import type { Plans } from '../../operator/plan';
import { makesWatermarks, type GraphNode } from '../../schema/graph';
import { NO_RECORD } from '../../trace/records';
import { Stage, type StageEnvironment } from '../topology/stage';

/** The watermark is given at the end of each batch, so while a batch is read it is still the previous batch's. */
export class SparkStage extends Stage {
  /** For a watermark node, the record with the largest event time so far. */
  newest = NO_RECORD;
  /** For a watermark node, the record that put the watermark where it is. */
  mover = NO_RECORD;
  private readonly measures = makesWatermarks(this.node);

  constructor(
    job: StageEnvironment,
    node: GraphNode,
    readonly plan: Plans['spark'],
  ) {
    super(job, node, plan);
    if (this.measures) this.log.partition(0);
  }

  /** The 0 that a watermark starts at is no claim about the data, so the trace leaves it out. */
  logWatermark(value: number): void {
    if (value <= 0) return;
    this.log.partitions[0]?.change(this.frame, value, false, this.mover);
    this.log.watermark.change(this.frame, value, false);
  }

  protected override process(record: number, key: number, input: number): void {
    const { records } = this;
    if (this.measures && (this.newest === NO_RECORD || records.time(record) > records.time(this.newest))) {
      this.newest = record;
    }
    super.process(record, key, input);
  }
}
