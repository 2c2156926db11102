import { BadInput } from '../../base/problem';
import { asText } from '../../base/values';
import { call, chained, durationCode, literal } from '../../codegen/java';
import type { Flow, JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import type { RecordType } from '../../codegen/types';
import { followsSql, type Graph, type GraphNode } from '../../schema/graph';
import { sourceSubtasksAt } from '../../trace/lane-layout';
import { isBounded, type WatermarkNode } from './type';

/** A watermark node that tells a source's partitions apart is part of that source in Flink. */
export function isInSource(node: GraphNode): boolean {
  return isBounded(node) && node.settings.perPartition && node.inputs[0]!.from.inputs.length === 0;
}

/** Flink ticks once for the whole job: the largest interval that suits every node. 0 if none ticks. */
export function tickInterval({ nodes }: Graph): number {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  return nodes
    .filter(isBounded)
    .map(({ settings }) => settings.emitEvery)
    .reduce(divisor, 0);
}

export function strategyCode(job: JobWriter, node: GraphNode | undefined, type: RecordType): string {
  const timestamps = 'withTimestampAssigner((row, time) -> row.eventTime())';
  if (!node) return chained(`WatermarkStrategy.<${type.name}>noWatermarks()`, [timestamps]);
  if (!isBounded(node)) {
    const message = `No real job can have a ${asText(node.settings.strategy as string)} watermark, so it does not export. Make it bounded.`;
    throw new BadInput({ node: node.id, setting: ['strategy'], message });
  }
  const sqlOnly = followsSql(node) ? 'dialect' : node.settings.emitAbove !== undefined && 'emitAbove';
  if (sqlOnly)
    throw onlyInSql(node, "This is Flink SQL's watermark, which the DataStream API does not have.", [
      sqlOnly,
    ]);
  const { delay, emitEvery, idleAfter, maxAhead, maxDrift } = node.settings;
  const bounded =
    emitEvery > 0 && maxAhead === undefined
      ? `WatermarkStrategy.<${type.name}>forBoundedOutOfOrderness(${durationCode(delay)})`
      : call(`Watermarks.<${type.name}>bounded`, [
          durationCode(delay),
          durationCode(maxAhead),
          String(emitEvery === 0),
          'io.clock()',
        ]);
  const idle = idleAfter !== undefined && `withIdleness(${durationCode(idleAfter)})`;
  const aligned =
    maxDrift !== undefined &&
    isInSource(node) &&
    `withWatermarkAlignment(${literal(node.id)}, ${durationCode(maxDrift)})`;
  if (emitEvery === 0 || emitEvery === tickInterval(job.run.graph))
    return chained(bounded, [idle, timestamps, aligned]);
  return chained(
    call('Watermarks.every', [durationCode(emitEvery), 'io.clock()', chained(bounded, [idle])]),
    [timestamps, aligned],
  );
}

export function writeWatermark(job: JobWriter, node: WatermarkNode): void {
  if (isInSource(node)) return;
  const [input] = job.inputsOf(node) as [Flow];
  job.operator(
    node,
    sourceSubtasksAt(node) > 1 ? input : job.alone(node, input, 'It keeps one watermark for all rows.'),
    [call('assignTimestampsAndWatermarks', [strategyCode(job, node, input.type)])],
    { type: input.type },
  );
  job.clocks.set(node.id, node.settings);
}
