import { Phase } from '../../engine/clock';
import { Operator, type Context } from '../../operator/operator';
import { FrameKind } from '../../trace/frames';
import type { WatermarkSettings } from './settings';

/** Emits the watermarks that the user wrote down. After a restart, those that are past are all due at once. */
export class ScriptedWatermarks extends Operator {
  override readonly makesWatermarks = true;

  constructor(
    private readonly points: WatermarkSettings['points'],
    context: Context,
  ) {
    super(context);
  }

  override start(): void {
    const { context } = this;
    for (const { at, watermark } of this.points.toSorted((a, b) => a.at - b.at)) {
      const emit = (): void => {
        if (watermark <= context.watermark) return;
        context.beginFrame(FrameKind.Watermark);
        context.advance(watermark);
      };
      context.clock.schedule(at, Phase.Ticks, emit, context.node.index);
    }
  }
}
