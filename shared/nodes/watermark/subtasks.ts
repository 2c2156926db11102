import { groupBy } from '../../base/group-by';
import { combine } from '../../operator/combine';
import { Valve, type ValveInput } from '../../operator/valve';

interface Lane {
  readonly subtask: number;
  readonly watermark: number;
  readonly idle: boolean;
}

interface Subtask {
  lanes: readonly Lane[];
  channel: ValveInput;
  watermark: number;
  idle: boolean;
}

/** Merges lanes in Flink's two steps: each source subtask combines its own, and the next operator's valve the subtasks. */
export class Subtasks {
  watermark = -Infinity;
  idle = false;
  private readonly all: Subtask[];

  /** Each subtask's first lane comes before the next one's. */
  constructor(lanes: readonly Lane[]) {
    const valve = new Valve({
      watermark: (value) => (this.watermark = value),
      idle: (idle) => (this.idle = idle),
    });
    this.all = [...groupBy(lanes, ({ subtask }) => subtask).values()].map((own) => ({
      lanes: own,
      channel: valve.addLane(),
      watermark: -Infinity,
      idle: false,
    }));
  }

  tick(): void {
    for (const subtask of this.all) {
      const watermark = combine(subtask.lanes);
      if (watermark > subtask.watermark) {
        if (subtask.idle) subtask.channel.idle((subtask.idle = false));
        subtask.channel.watermark((subtask.watermark = watermark));
      }
      if (!subtask.idle && subtask.lanes.every(({ idle }) => idle))
        subtask.channel.idle((subtask.idle = true));
    }
  }

  wake(lane: Lane): void {
    const subtask = this.all[lane.subtask]!;
    if (subtask.idle) subtask.channel.idle((subtask.idle = false));
  }

  get isSingle(): boolean {
    return this.all.length === 1;
  }

  /** Whether a lane that is back from idleness has a say in the watermark. With one subtask it has at once. */
  heeds(lane: Lane): boolean {
    const { channel, watermark } = this.all[lane.subtask]!;
    // A subtask's watermark never moves back, so a lane behind it holds nothing until the others get that far.
    return this.isSingle || (channel.counts() && Math.max(lane.watermark, this.watermark) >= watermark);
  }
}
