import { assignerFor, type Assigner } from '../../operator/windows/assigners';
import { sqlSpans, WallClock } from '../../operator/windows/wall-clock';
import type { WindowShape } from '../../schema/window-shape';
import type { WindowSettings } from './settings';

/** The windows that a time falls in, by the instants that they cover, as the trace has them. */
export function spansFor({ window: shape, dialect }: WindowSettings): Assigner {
  return dialect === 'sql' ? sqlSpans(shape) : assignerFor(shape);
}

/** How far windows near an instant are from the bounds at which Flink's table functions empty their buffer. */
export function shiftFromFlushes(shape: WindowShape & { offset: number }, instant: number): number {
  const wall = WallClock.of(shape);
  return shape.offset - (wall && !wall.hasSummerTime ? wall.read(instant) - instant : 0);
}
