import { assignerFor, type Assigner } from '../../operator/windows/assigners';
import { sqlSpans } from '../../operator/windows/wall-clock';
import type { WindowSettings } from './settings';

/** The windows that a time falls in, by the instants that they cover, as the trace has them. */
export function spansFor({ window: shape, dialect }: WindowSettings): Assigner {
  return dialect === 'sql' ? sqlSpans(shape) : assignerFor(shape);
}
