import { combine } from '../../operator/combine';
import type { GeneratorContext, SourceControl } from '../../operator/context';
import { NO_RECORD } from '../../trace/records';
import { TickingGenerator } from './generator';
import type { WatermarkSettings } from './settings';
import type { WatermarkNode } from './type';

interface Partition {
  watermark: number;
  /** The record that put the watermark there. */
  cause: number;
  idle: boolean;
  /** Whether it has had a record since the last tick. */
  heard: boolean;
  /** The first tick that found no record in it. */
  quietSince: number;
  /** Whether it is so far ahead that the source does not read it. */
  paused: boolean;
  index: number;
}

/** Flink's bounded out-of-orderness, with idleness and watermark alignment. */
export class BoundedWatermarks extends TickingGenerator {
  private readonly partitions: Partition[];
  /** Set when it tells a source's partitions apart. */
  private readonly reader?: SourceControl;
  private readonly offsets?: ReturnType<SourceControl['allowPausing']>;
  private idle = false;
  // What each row needs, at hand.
  private readonly partitionOf?: Uint16Array;
  private readonly firstRow: number;
  private readonly delay: number;
  private readonly maxAhead: number;

  private readonly settings: WatermarkSettings;

  constructor({ settings, inputs }: WatermarkNode, context: GeneratorContext) {
    super(settings.emitEvery, context);
    this.settings = settings;
    const straight = inputs[0]!.from.type.inputs === 'none';
    if (straight && settings.perPartition) this.reader = context.sources()[0]!;
    this.partitionOf = this.reader?.source.events.partitionOf;
    this.firstRow = this.reader?.source.first ?? 0;
    this.delay = settings.delay;
    this.maxAhead = settings.maxAhead ?? Infinity;
    if (this.reader && settings.maxDrift !== undefined) {
      this.offsets = this.reader.allowPausing();
      this.reader.onEnding = () => this.align();
    }
    this.partitions = Array.from(
      { length: this.reader?.source.events.partitions.length ?? 1 },
      (_, index) => ({
        watermark: -Infinity,
        cause: NO_RECORD,
        idle: false,
        heard: false,
        quietSince: this.firstTick,
        paused: false,
        index,
      }),
    );
    context.trackPartitions(this.partitions.length);
  }

  start(): void {
    this.awaitIdleness();
  }

  onRecord(record: number, key: number): void {
    const { context, partitionOf } = this;
    const partition = this.partitions[partitionOf ? partitionOf[record - this.firstRow]! : 0]!;
    const time = context.records.time(record);
    const watermark = time - this.delay - 1;
    partition.heard = true;
    if (watermark > partition.watermark && time - context.now <= this.maxAhead) {
      partition.watermark = watermark;
      partition.cause = record;
      context.notePartition(partition.index, watermark, partition.idle, record);
    }
    context.emit(record, key);
    if (this.every === 0) this.context.emitWatermark(combine(this.partitions));
    else this.requestTick(context.now);
    if (this.offsets) this.align();
  }

  protected onTick(): void {
    const { context } = this;
    for (const [index, partition] of this.partitions.entries()) {
      // Silence that the job itself causes does not count, as in Flink.
      const active = partition.heard || partition.paused || (context.stalled && !partition.idle);
      if (active) partition.quietSince = context.now + this.every;
      partition.heard = false;
      const idle = context.now >= this.idleAt(partition);
      if (idle === partition.idle) continue;
      partition.idle = idle;
      context.noteIdleness(index);
      context.notePartition(index, partition.watermark, idle, partition.cause);
    }

    const moved = this.context.emitWatermark(combine(this.partitions));
    const allIdle = this.partitions.every((partition) => partition.idle);
    if (moved) this.idle = false;
    if (moved && allIdle) this.requestTick(context.now);
    else if (allIdle && !this.idle) {
      if (this.partitions.length > 1) context.noteIdleness();
      context.setIdle((this.idle = true));
    }
    this.align();
    this.awaitIdleness();
  }

  /** The first time at which a partition that stays silent is idle. */
  private idleAt(partition: Partition): number {
    return partition.quietSince + (this.settings.idleAfter ?? Infinity) + 1;
  }

  private awaitIdleness(): void {
    if (this.settings.idleAfter === undefined) return;
    const waiting = this.partitions.filter(({ idle, paused }) => !idle && !paused);
    this.requestTick(Math.min(...waiting.map((partition) => this.idleAt(partition))));
  }

  /** Pauses the partitions that are more than `maxDrift` ahead of the slowest active one. */
  private align(): void {
    const { reader, offsets } = this;
    if (!reader || !offsets) return;
    let slowest = Infinity;
    for (const [index, { watermark, idle, heard }] of this.partitions.entries()) {
      const finished = reader.ending && offsets.isExhausted(index);
      if ((!idle || heard) && !finished) slowest = Math.min(slowest, watermark);
    }
    for (const [index, partition] of this.partitions.entries()) {
      const paused = partition.watermark > slowest + this.settings.maxDrift!;
      if (paused === partition.paused) continue;
      reader.setPaused(index, (partition.paused = paused));
      if (paused || partition.idle || this.every === 0) continue;
      partition.quietSince = this.tickFrom(this.context.now);
      this.awaitIdleness();
    }
  }
}
