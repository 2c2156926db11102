import { dedupe } from '../../nodes/dedupe/type';
import { enrich } from '../../nodes/enrich/type';
import { join } from '../../nodes/join/type';
import { watermark } from '../../nodes/watermark/type';
import { window } from '../../nodes/window/type';
import type { Context, Operator } from '../../operator/operator';
import { isA, type GraphNode } from '../../schema/graph';
import { NO_KEY } from '../../trace/keys';
import { Fate } from '../../trace/node-log';
import { NO_RECORD } from '../../trace/records';
import type { Run } from '../../trace/run';
import { WatermarkLog } from '../../trace/watermark-log';
import { Stage, type Surroundings } from '../topology/stage';
import { plainOperator } from '../topology/topology';
import { graceOf } from './grace';
import { VersionedJoin, WindowedJoin } from './joins';
import { StreamsWindows } from './windows';

function operatorFor(context: Context): Operator {
  const { node } = context;
  if (isA(node, window)) return new StreamsWindows(node.settings, context);
  if (isA(node, enrich)) return new VersionedJoin(node.settings, context);
  if (isA(node, join))
    return new WindowedJoin({ lower: node.settings.lower!, upper: node.settings.upper! }, context);
  return plainOperator(context);
}

export function isNullKey({ keys }: Run, key: number): boolean {
  if (key === NO_KEY) return false;
  const values = keys.valuesOf(key);
  return values.length === 1 && values[0] === null;
}

/** Whether the library passes over a record with a null key at this input. A left join lets it through. */
export function skipsNullKeys(node: GraphNode, input: number): boolean {
  if (isA(node, enrich)) return input === 1 || node.settings.unmatched === 'drop';
  return node.type.group === 'Stateful' && !isA(node, dedupe);
}

/** One task's share of a node. It keeps its own stream time, from the records that it sees. */
export class Processor extends Stage {
  /** The record that set its stream time. */
  newest = NO_RECORD;
  private readonly grace: number;
  private readonly stateful: boolean;
  private readonly skipsNull: boolean[];
  /** How many of its inputs, from the left, move its stream time. A table's updates do not. */
  private readonly timedInputs: number;
  private readonly lane?: WatermarkLog;

  constructor(job: Surroundings, node: GraphNode, task: number) {
    super(job, node);
    this.grace = graceOf(node);
    this.stateful = node.type.group === 'Stateful';
    this.skipsNull = node.inputs.map((_, input) => skipsNullKeys(node, input));
    this.timedInputs = isA(node, enrich) ? 1 : node.inputs.length;
    if (this.stateful || isA(node, watermark)) this.lane = this.log.partitions[task] ??= new WatermarkLog();
    this.operator = operatorFor(this);
  }

  /** Takes a record's time as stream time, if it is later. */
  observe(record: number): void {
    const closesUpTo = this.run.records.time(record) - this.grace;
    if (closesUpTo <= this.watermark) return;
    this.newest = record;
    this.moveTo(closesUpTo);
  }

  drain(): void {
    this.moveTo(Infinity);
    this.operator.onWatermark(Infinity);
  }

  protected override process(record: number, key: number, input: number): void {
    const { run } = this;
    // A tombstone has no value, and a stream's stateful operators pass over such records.
    if (
      (this.stateful && run.records.isRetraction(record)) ||
      (this.skipsNull[input] && isNullKey(run, key))
    ) {
      return this.log.judge(Fate.Filtered);
    }
    // The record that moves stream time is never late itself, so the order of these two changes no verdict.
    if (input < this.timedInputs) this.observe(record);
    super.process(record, key, input);
    if (this.stateful) this.operator.onWatermark(this.watermark);
  }

  private moveTo(value: number): void {
    const { log, frame, lane } = this;
    this.watermark = value;
    lane?.change(frame, value, false, this.newest);
    let lowest = value;
    for (const task of log.partitions) {
      lowest = Math.min(lowest, task.frame.length === 0 ? -Infinity : task.value.at(task.frame.length - 1));
    }
    log.watermark.change(frame, lowest, false);
  }
}
