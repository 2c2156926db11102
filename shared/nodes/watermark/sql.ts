import { formatDuration, MINUTE } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { onlyInJava } from '../../codegen/refusals';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import type { Options } from '../../codegen/sql/settings';
import { sql, type Sql, type Term } from '../../codegen/sql/text';
import { durationText, intervalText } from '../../expression/sql/lengths';
import {
  ALIGNMENT_GROUP,
  EMIT_STRATEGY,
  IDLE_TIMEOUT,
  MAX_DRIFT,
  TABLE_IDLE_TIMEOUT,
  USUAL_INTERVAL,
  WATERMARK_INTERVAL,
} from '../../schema/flink-options';
import type { WatermarkNode } from './type';

/** Whether it is what Flink makes after a connector that has no watermarks of its own. */
export function isOverWholeTable({
  settings: { dialect, perPartition, emitAbove, emitEvery },
}: WatermarkNode): boolean {
  return dialect === 'sql' && !perPartition && (emitAbove ?? 0) === emitEvery;
}

export function watermarkFor({ sql: time }: Term, delays: readonly number[]): Sql {
  return sql`WATERMARK FOR ${time} AS ${time}${delays.map((delay) => ` - ${intervalText(delay)}`)}`;
}

export function watermarkLine(node: WatermarkNode, time: Term | undefined): Sql {
  const { strategy, delay, dialect, maxAhead } = node.settings;
  const refusal = (message: string, setting?: string[]): BadInput =>
    new BadInput({ node: node.id, setting, message });
  if (strategy !== 'bounded')
    throw refusal(`No real job can have a ${strategy} watermark, so it does not export. Make it bounded.`, [
      'strategy',
    ]);
  if (maxAhead !== undefined) throw onlyInJava(node, 'A limit on how far ahead a row may be', ['maxAhead']);
  if (!time) throw refusal('In SQL a watermark is for a column. Give the source an event time.');
  if (dialect === 'sql') return watermarkFor(time, delay === 0 ? [] : [delay]);
  const why = `-- A delay of ${formatDuration(delay)}, and the millisecond that the DataStream API adds.\n`;
  return [why, watermarkFor(time, delay < MINUTE ? [delay + 1] : [delay, 1])];
}

export function watermarkOptions(script: ScriptWriter, node: WatermarkNode, isLog: boolean): Options {
  const { emitEvery, emitAbove, idleAfter, maxDrift, perPartition } = node.settings;
  const isOnEvent = emitEvery === 0 || emitAbove === 0;
  const idle = idleAfter === undefined ? undefined : durationText(idleAfter);
  if (emitEvery > 0 || !isLog)
    script.settings.require(
      node,
      WATERMARK_INTERVAL,
      emitEvery === USUAL_INTERVAL ? undefined : durationText(emitEvery),
      'watermark interval',
    );
  if (!isLog) {
    script.settings.require(node, IDLE_TIMEOUT, idle, 'idle timeout outside Kafka');
    return {};
  }
  if (emitAbove)
    throw new BadInput({
      node: node.id,
      setting: ['emitAbove'],
      message:
        'A Kafka table emits its watermark at each tick or after each row, and has nothing between. Clear this, or set it to 0.',
    });
  if (!perPartition) {
    if (script.run.sources.get(node.inputs[0]!.from.index)!.partitions.length > 1)
      throw onlyInJava(node, 'One watermark for all the partitions of a topic', ['perPartition']);
    script.caveat(
      node,
      `A Kafka table has a watermark for each partition, where ${node.name} has one for all.`,
    );
  }
  return {
    [EMIT_STRATEGY]: isOnEvent ? 'on-event' : undefined,
    [TABLE_IDLE_TIMEOUT]: idle,
    [ALIGNMENT_GROUP]: maxDrift === undefined ? undefined : node.id,
    [MAX_DRIFT]: maxDrift === undefined ? undefined : durationText(maxDrift),
  };
}

/** Its source has written it, if it has one. */
export function checkWritten(script: ScriptWriter, node: WatermarkNode): void {
  if (!script.outputOf(node)) throw onlyInJava(node, 'A watermark that is not straight after a source');
}
