import type { GeneratorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { WatermarkSettings } from './settings';

/** Emits the watermarks that the user wrote down. After a restart, those that are past are all due at once. */
export class ScriptedWatermarks implements Operator {
  constructor(
    private readonly points: WatermarkSettings['points'],
    private readonly context: GeneratorContext,
  ) {}

  start(): void {
    for (const point of this.points.toSorted((a, b) => a.at - b.at))
      this.context.scheduleTick(point.at, () => this.context.emitWatermark(point.watermark));
  }

  onRecord(record: number, key: number): void {
    this.context.emit(record, key);
  }
}
