import { ceilTo } from '../../base/duration';
import { Phase, type Scheduled } from '../../engine/clock';
import { Operator, type Context } from '../../operator/operator';
import { FrameKind } from '../../trace/frames';

/** An operator that makes watermarks at ticks. Only the ticks that it asks for happen, so a silence costs nothing. */
export abstract class Generator extends Operator {
  override readonly makesWatermarks = true;
  private pending?: Scheduled;
  private lastTick = -Infinity;

  /** `every` is the time between ticks; with 0 there are none. */
  constructor(
    protected readonly every: number,
    context: Context,
  ) {
    super(context);
  }

  protected abstract onTick(): void;

  /** The first tick still to come at or after a time. */
  protected tickFrom(time: number): number {
    return Math.max(ceilTo(time, this.every), this.lastTick + this.every);
  }

  /** The job's first tick since it started or restarted. */
  protected get firstTick(): number {
    return this.tickFrom(Math.max(this.context.clock.now, this.context.run.arrivals[0]));
  }

  protected requestTick(time: number): void {
    if (this.pending && this.pending.at <= time) return;
    const { clock, node, watermark } = this.context;
    const at = this.tickFrom(Math.max(time, clock.now));
    if (at === Infinity || watermark === Infinity || (this.pending && this.pending.at <= at)) return;
    if (this.pending) this.pending.cancelled = true;
    const tick = (): void => {
      [this.pending, this.lastTick] = [undefined, at];
      this.onTick();
    };
    this.pending = clock.schedule(at, Phase.Ticks, tick, node.index);
  }

  /** Gives whether the watermark moved. */
  protected moveTo(watermark: number): boolean {
    if (watermark <= this.context.watermark) return false;
    this.context.beginFrame(FrameKind.Watermark);
    this.context.advance(watermark);
    return true;
  }

  override onWatermark(watermark: number): void {
    if (watermark === Infinity && this.pending) this.pending.cancelled = true;
  }
}
