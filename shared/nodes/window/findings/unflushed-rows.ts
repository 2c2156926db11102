import { formatDuration } from '../../../base/duration';
import type { Finding } from '../../../explanation/finding';
import { followsSql, isWatermarkDriven } from '../../../schema/graph';
import { strideOf } from '../../../schema/window-shape';
import type { Run } from '../../../trace/reader/run';
import { shiftFromFlushes } from '../spans';
import type { WindowNode } from '../type';

/**
 * Flink 2.2's table functions buffer rows until a checkpoint, or until the watermark passes a bound that they
 * work out without the offset, and without a zone that has no summer time. A window that ends between two such
 * bounds fires without what is in the buffer. That hangs on the timing of a real job, so it is not simulated.
 */
export function unflushedRows(run: Run, node: WindowNode): Finding[] {
  const shape = node.settings.window;
  if (run.graph.run.engine !== 'flink' || !followsSql(node) || !isWatermarkDriven(node)) return [];
  // The older GROUP BY form has no buffer, and no DESCRIPTOR.
  const { script } = run.pipeline;
  if (!('offset' in shape) || (script !== undefined && !/\bDESCRIPTOR\b/i.test(script))) return [];
  const { entries } = run.of(node);
  const slice = strideOf(shape)?.by ?? shape.size;
  if (entries.length === 0 || shiftFromFlushes(shape, entries.end.at(0)) % slice === 0) return [];
  const [cause, bug] =
    shape.offset % slice === 0
      ? [`in ${shape.timeZone}`, 'FLINK-38075']
      : [`with an offset of ${formatDuration(shape.offset)}`, 'FLINK-36664'];
  return [
    {
      code: 'unflushed-rows',
      severity: 'notice',
      node: node.id,
      message: `The windows of ${node.name} are ${cause}, and Flink 2.2's table functions can leave out of such a window the rows that came since the last checkpoint (${bug}); this run keeps them all.`,
    },
  ];
}
