import { ceilTo } from '../../base/duration';
import type { GeneratorContext, Scheduled } from '../../operator/context';
import type { Operator } from '../../operator/operator';

/** An operator that makes watermarks at ticks. Only the ticks that it asks for happen, so a silence costs nothing. */
export abstract class TickingGenerator implements Operator {
  private pending: Scheduled | undefined = undefined;
  private lastTick = -Infinity;

  /** `every` is the time between ticks; with 0 there are none. */
  constructor(
    protected readonly every: number,
    protected readonly context: GeneratorContext,
  ) {}

  abstract onRecord(record: number, key: number): void;

  protected abstract onTick(): void;

  /** The first tick still to come at or after a time. */
  protected tickFrom(time: number): number {
    return Math.max(ceilTo(time, this.every), this.lastTick + this.every);
  }

  /** The job's first tick since it started or restarted. */
  protected get firstTick(): number {
    return this.tickFrom(this.context.startedAt);
  }

  /** Whether the first tick at or after a time, or an earlier one, has been asked for. */
  protected awaitsTick(time: number): boolean {
    return this.pending !== undefined && this.pending.at - this.every < time;
  }

  protected requestTick(time: number): void {
    if (this.awaitsTick(time)) return;
    const { now, watermark } = this.context;
    const at = this.tickFrom(Math.max(time, now));
    if (at === Infinity || watermark === Infinity || (this.pending && this.pending.at <= at)) return;
    if (this.pending) this.pending.cancelled = true;
    const tick = (): void => {
      [this.pending, this.lastTick] = [undefined, at];
      this.onTick();
    };
    this.pending = this.context.scheduleTick(at, tick);
  }

  onWatermark(watermark: number): void {
    if (watermark === Infinity && this.pending) this.pending.cancelled = true;
  }
}
