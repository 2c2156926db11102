import { combine } from '../../operator/combine';

export interface WatermarkOutput {
  watermark(value: number): void;
  idle(idle: boolean): void;
}

interface Lane {
  watermark: number;
  idle: boolean;
  /** Whether it counts toward the minimum: it is active, and has caught up since it was last idle. */
  aligned: boolean;
}

/** Merges the watermarks of the channels into one input, as Flink's `StatusWatermarkValve` does. */
export class Valve {
  private readonly lanes: Lane[] = [];
  private watermark = -Infinity;
  private idle = false;

  constructor(private readonly output: WatermarkOutput) {}

  addLane(): WatermarkOutput {
    const lane = { watermark: -Infinity, idle: false, aligned: true };
    this.lanes.push(lane);
    return {
      watermark: (value) => this.onWatermark(lane, value),
      idle: (idle) => (idle ? this.onIdle(lane) : this.onActive(lane)),
    };
  }

  private onWatermark(lane: Lane, value: number): void {
    lane.watermark = value;
    lane.aligned ||= value >= this.watermark;
    this.moveToMinimum();
  }

  private onIdle(lane: Lane): void {
    [lane.idle, lane.aligned] = [true, false];
    const heldIt = lane.watermark === this.watermark;
    if (this.lanes.some((other) => !other.idle)) return heldIt ? this.moveToMinimum() : undefined;
    if (heldIt) this.moveTo(Math.max(...this.lanes.map((other) => other.watermark)));
    this.output.idle((this.idle = true));
  }

  private onActive(lane: Lane): void {
    [lane.idle, lane.aligned] = [false, lane.watermark >= this.watermark];
    if (this.idle) this.output.idle((this.idle = false));
  }

  private moveToMinimum(): void {
    let minimum: number | undefined;
    for (const lane of this.lanes) if (lane.aligned) minimum = Math.min(minimum ?? Infinity, lane.watermark);
    if (minimum !== undefined) this.moveTo(minimum);
  }

  private moveTo(value: number): void {
    if (value > this.watermark) this.output.watermark((this.watermark = value));
  }
}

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
