export interface WatermarkOutput {
  watermark(value: number): void;
  idle(idle: boolean): void;
}

export interface ValveInput extends WatermarkOutput {
  counts(): boolean;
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

  addLane(): ValveInput {
    const lane = { watermark: -Infinity, idle: false, aligned: true };
    this.lanes.push(lane);
    return {
      watermark: (value) => this.onWatermark(lane, value),
      idle: (idle) => (idle ? this.onIdle(lane) : this.onActive(lane)),
      counts: () => lane.aligned,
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
