import { combine } from '../../operator/combine';
import type { WatermarkOutput } from '../../operator/valve';

/** Merges a left and a right input. Unlike in a valve, a side that returns from idleness counts at once. */
export function twoSides(output: WatermarkOutput): WatermarkOutput[] {
  const sides = [0, 1].map(() => ({ watermark: -Infinity, idle: false }));
  return sides.map((side) => ({
    watermark: (value) => {
      side.watermark = value;
      output.watermark(combine(sides));
    },
    idle: (idle) => {
      side.idle = idle;
      output.watermark(combine(sides));
      output.idle(sides.every((each) => each.idle));
    },
  }));
}
