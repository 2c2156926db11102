import { combine } from '../../operator/combine';
import type { GeneratorContext, SourceControl } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import { layOutLanes, type LaneLayout, type LaneSpec } from '../../trace/lane-layout';
import { NO_RECORD } from '../../trace/records';
import type { Stretch } from '../../trace/stretch';
import { TickingGenerator } from './generator';
import { lagOf, type WatermarkSettings } from './settings';
import { Subtasks } from './subtasks';
import type { WatermarkNode } from './type';

interface Lane extends Pick<LaneSpec, 'subtask' | 'empty'> {
  watermark: number;
  /** The record that put the watermark there. */
  cause: number;
  idle: boolean;
  /** What the trace calls idle: it is, or it is back but has no say in the node's watermark yet. */
  leftOut: boolean;
  /** Whether it has had a record since the last tick. */
  heard: boolean;
  /** The first tick that found no record in it or, for the assigner, the last that found one. */
  quietSince: number;
  /** Whether it is so far ahead that the source does not read it. */
  paused: boolean;
  index: number;
}

/** Flink's bounded out-of-orderness, with idleness and watermark alignment. */
export class BoundedWatermarks extends TickingGenerator {
  readonly onStretch: Operator['onStretch'] = undefined;
  private readonly layout: LaneLayout;
  private readonly lanes: Lane[];
  private readonly subtasks: Subtasks;
  /** Set when it aligns a source's partitions. A subtask with none has no part in that. */
  private readonly alignment?: {
    reader: SourceControl;
    offsets: ReturnType<SourceControl['allowPausing']>;
    partitions: Lane[];
  };
  private idle = false;
  // What each row needs, at hand.
  private readonly partitionOf?: Uint16Array;
  private readonly firstRow: number;
  private readonly lag: number;
  private readonly emitAbove: number;
  private readonly maxAhead: number;
  /** Whether it is the operator that Flink SQL puts after a connector, which times silence in its own way. */
  private readonly isAssigner: boolean;

  private readonly settings: WatermarkSettings;

  constructor(node: WatermarkNode, context: GeneratorContext) {
    super(node.settings.emitEvery, context);
    const settings = (this.settings = node.settings);
    const readers = context.sources();
    this.layout = layOutLanes(
      node,
      readers.map(({ source }) => source),
      context.records,
    );
    const { byPartition } = this.layout;
    this.partitionOf = byPartition?.events.partitionOf;
    this.firstRow = byPartition?.first ?? 0;
    this.lag = lagOf(settings);
    this.emitAbove = settings.emitAbove ?? Infinity;
    this.maxAhead = settings.maxAhead ?? Infinity;
    this.isAssigner = settings.dialect === 'sql' && !settings.perPartition;
    this.lanes = this.layout.lanes.map(({ subtask, empty }, index) => ({
      watermark: -Infinity,
      cause: NO_RECORD,
      idle: false,
      leftOut: false,
      heard: false,
      quietSince: this.firstTick,
      paused: false,
      index,
      subtask,
      empty,
    }));
    this.subtasks = new Subtasks(this.lanes);
    if (byPartition && settings.maxDrift !== undefined) {
      const reader = readers[0]!;
      const partitions = this.lanes.filter(({ empty }) => !empty);
      this.alignment = { reader, offsets: reader.allowPausing(), partitions };
      reader.onEnding = () => this.align();
    }
    context.trackPartitions(this.lanes.length);
    if (this.every > 0 && !this.alignment) this.onStretch = (stretch) => this.takeStretch(stretch);
  }

  start(): void {
    this.awaitIdleness();
  }

  onRecord(record: number, key: number): void {
    const { context } = this;
    const time = context.records.ownTime(record);
    const lane = this.hear(record, time, context.now);
    if (this.isAssigner && lane.idle) this.wake(lane);
    context.emit(record, key);
    // With no ticks nothing is ever idle, so the subtasks make no difference to the minimum.
    if (this.every === 0) context.emitWatermark(combine(this.lanes));
    else this.requestTick(context.now);
    if (this.leaps(time)) this.emitEagerly(lane);
    if (this.alignment) this.align();
  }

  /** Leaves to `onRecord` a row that must ask for a tick, wake a lane or move the node's watermark. */
  private takeStretch(stretch: Stretch): number {
    const { context } = this;
    const { records, times, from, frame } = stretch;
    if (!this.awaitsTick(times[from]!) || (this.isAssigner && this.lanes.some(({ idle }) => idle)))
      return from;
    if (this.emitAbove < Infinity)
      for (let place = from; place < stretch.to; place++)
        if (this.leaps(context.records.ownTime(records[place]!))) stretch.to = place;
    const end = context.emitStretch(stretch);
    for (let place = from; place < end; place++)
      this.hear(records[place]!, context.records.ownTime(records[place]!), times[place]!, frame + place);
    return end;
  }

  /** Moves the watermark of a row's lane, and gives that lane. */
  private hear(record: number, time: number, now: number, frame?: number): Lane {
    const { partitionOf } = this;
    const lane = this.lanes[partitionOf ? partitionOf[record - this.firstRow]! : this.layout.laneOf(record)]!;
    const watermark = time - this.lag;
    lane.heard = true;
    if (watermark > lane.watermark && time - now <= this.maxAhead) {
      lane.watermark = watermark;
      lane.cause = record;
      this.context.notePartition(lane.index, watermark, lane.leftOut, record, frame);
    }
    return lane;
  }

  /** Whether a row is so far ahead that it does not wait for a tick. */
  private leaps(time: number): boolean {
    return time - this.lag - this.context.watermark > this.emitAbove;
  }

  /** Any row ends the assigner's idleness at once, even one that moves no watermark. */
  private wake(lane: Lane): void {
    lane.idle = false;
    this.subtasks.wake(lane);
    this.context.setIdle((this.idle = false));
  }

  /** The lane that brought a row is not idle, though only the next tick says so. */
  private emitEagerly(lane: Lane): void {
    lane.idle = false;
    this.subtasks.tick();
    if (
      this.subtasks.watermark - this.context.watermark > this.emitAbove &&
      this.context.emitWatermark(this.subtasks.watermark)
    )
      this.idle = false;
  }

  protected onTick(): void {
    const { context, lanes, subtasks } = this;
    for (const lane of lanes) {
      // Silence that the job itself causes does not count, as in Flink.
      const active = lane.heard || lane.paused || (context.stalled && !lane.idle && !lane.empty);
      if (active) lane.quietSince = context.now + (this.isAssigner ? 0 : this.every);
      lane.heard = false;
      lane.idle = context.now >= this.idleAt(lane);
    }
    subtasks.tick();

    for (const lane of lanes) {
      const leftOut = lane.idle || (lane.leftOut && !subtasks.heeds(lane));
      if (leftOut === lane.leftOut) continue;
      lane.leftOut = leftOut;
      context.noteIdleness(lane.index);
      context.notePartition(lane.index, lane.watermark, leftOut, lane.cause);
    }
    const moved = context.emitWatermark(subtasks.watermark);
    if (moved) this.idle = false;
    // A source of Flink 2.2.0 that has just moved its watermark goes idle a tick later. A valve does so at once.
    if (moved && subtasks.idle && subtasks.isSingle) this.requestTick(context.now);
    else if (subtasks.idle !== this.idle) {
      if (lanes.length > 1) context.noteIdleness();
      context.setIdle((this.idle = subtasks.idle));
    }
    this.align();
    this.awaitIdleness();
  }

  /** The first time at which a lane that stays silent is idle. */
  private idleAt(lane: Lane): number {
    return lane.quietSince + (this.settings.idleAfter ?? Infinity) + (this.isAssigner ? 0 : 1);
  }

  private awaitIdleness(): void {
    if (this.settings.idleAfter === undefined) return;
    const waiting = this.lanes.filter(({ idle, paused }) => !idle && !paused);
    this.requestTick(Math.min(...waiting.map((lane) => this.idleAt(lane))));
  }

  /** Pauses the partitions that are more than `maxDrift` ahead of the slowest active one. */
  private align(): void {
    if (!this.alignment) return;
    const { reader, offsets, partitions } = this.alignment;
    let slowest = Infinity;
    for (const { index, watermark, idle, heard } of partitions) {
      const finished = reader.ending && offsets.isExhausted(index);
      if ((!idle || heard) && !finished) slowest = Math.min(slowest, watermark);
    }
    for (const partition of partitions) {
      const paused = partition.watermark > slowest + this.settings.maxDrift!;
      if (paused === partition.paused) continue;
      reader.setPaused(partition.index, (partition.paused = paused));
      if (paused || partition.idle || this.every === 0) continue;
      partition.quietSince = this.tickFrom(this.context.now);
      this.awaitIdleness();
    }
  }
}
