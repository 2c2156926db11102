import { checkFanOut } from '../../nodes/window/type';
import type { WindowSettings } from '../../nodes/window/settings';
import type { Context } from '../../operator/operator';

/** A window's settings without Flink's triggers. Where lateness counts, it is already in the watermark. */
export function withoutTriggers(settings: WindowSettings, { run, node }: Context): WindowSettings {
  checkFanOut(run, node, settings.window);
  return { ...settings, early: undefined, mode: 'accumulating', allowedLateness: 0 };
}
