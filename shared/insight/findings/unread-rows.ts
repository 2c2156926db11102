import { formatDuration } from '../../base/duration';
import { partOf } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { isBounded, type WatermarkNode } from '../../nodes/watermark/type';
import type { GraphNode } from '../../schema/graph';
import { unreadRowsOf } from '../../trace/reader/reads';

/** The watermark nodes that can pause a source's partitions. */
export function pausersOf(source: GraphNode): WatermarkNode[] {
  const clocks = source.outputs.map(({ to }) => to).filter(isBounded);
  return clocks.filter(({ settings }) => settings.perPartition && settings.maxDrift !== undefined);
}

/** A partition that is paused for a silent one waits for ever. */
export const unreadRows: Detector = (run) =>
  run.sourceNodes.flatMap((source) => {
    const [clock] = pausersOf(source);
    const skips = !source.settings.replayable && run.attempts.length > 1;
    if (!clock || skips || run.graph.run.engine !== 'flink') return [];
    const unread = unreadRowsOf(run, source);
    if (unread.length === 0) return [];
    return {
      code: 'unread-rows',
      severity: 'warning',
      node: source.id,
      message: `${source.name} never read ${partOf(unread.length, run.sources.get(source.index)!.order.length, 'row')}, from ${namingOf(run).record(unread[0]!)} on: ${clock.name} pauses a partition that is over ${formatDuration(clock.settings.maxDrift!)} ahead (max drift), and the slowest never caught up.`,
      frame: run.frames.last,
      amount: unread.length,
    };
  });
