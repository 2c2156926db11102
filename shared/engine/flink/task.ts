import type { GeneratorContext, Scheduled } from '../../operator/context';
import { Valve, type WatermarkOutput } from '../../operator/valve';
import { makesWatermarks, type GraphNode } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_CHECKPOINT } from '../../trace/job-events';
import { NO_KEY } from '../../trace/keys';
import type { Recorder } from '../../trace/recorder/recorder';
import { isBeside } from '../../trace/run-input';
import { Phase, type Clock } from '../clock';
import { OperatorHost } from '../operator-host';
import type { SourceReader } from '../source-reader';
import { Kind, type Channel, type Element, type Receiver } from './channel';
import { Outbox } from './outbox';
import type { Overtaking } from './overtaking';
import { twoSides } from './two-sides';

/** What a task needs of the job around it. */
export interface TaskEnvironment {
  readonly recorder: Recorder;
  readonly clock: Clock;
  /** The barrier of the unaligned checkpoint that is under way. */
  readonly overtaking: Overtaking | undefined;
  sequence(): number;
  subtasksOf(node: GraphNode): readonly Task[];
  subtaskFor(node: GraphNode, key: number): number;
  readersOf(node: GraphNode): SourceReader[];
  earliestInFlightTo(node: GraphNode): number;
  acknowledge(checkpoint: number, task: Task): void;
  /** The drain's watermark has passed one more task. */
  drained(): void;
}

/** An edge out of a task. */
interface Output {
  late: boolean;
  /** One, or one for each subtask when records go by key. */
  channels: Channel[];
  /** Where nothing takes time no record ever waits, so it is handed straight to this task, as its `input`. */
  chained: Task | undefined;
  input: number;
}

const FRAME_FOR = [FrameKind.Dequeue, FrameKind.Watermark, FrameKind.Idleness, FrameKind.Barrier] as const;

const UNHEEDED: WatermarkOutput = { watermark: () => undefined, idle: () => undefined };

/** One subtask of a node: it feeds its operator from its channels, aligns barriers, and waits when it must. */
export class Task extends OperatorHost implements GeneratorContext, Receiver {
  readonly startedAt = Math.max(this.clock.now, this.recorder.input.arrivals[0]);
  readonly outbox: Outbox;
  readonly inputs: Channel[] = [];

  idle = false;
  /** The record that it is spending its cost on. */
  inService: Element | undefined = undefined;
  /** Called when it can send again after backpressure. */
  onUnblocked: (() => void) | undefined = undefined;

  private outputs: readonly Output[] = [];
  declare protected next: Task | undefined;
  private readonly valves: Valve[];
  private readonly generates = makesWatermarks(this.node);
  private queued = 0;
  private pumping = false;
  /** The last checkpoint whose barrier it passed on. */
  protected epoch: number;
  private aligning = NO_CHECKPOINT;
  private aligningSince = NaN;
  /** An unaligned barrier that waits for the record in service. */
  private announced: Overtaking | undefined = undefined;

  constructor(
    private readonly job: TaskEnvironment,
    node: GraphNode,
    subtask: number,
  ) {
    super(job.recorder, job.clock, node, subtask);
    this.epoch = job.recorder.attempts.at(-1)!.restored;
    this.outbox = new Outbox({
      clock: job.clock,
      sequence: () => job.sequence(),
      unblocked: (from) => {
        this.log.stall(from, job.clock.now, subtask);
        this.pump();
        this.onUnblocked?.();
      },
    });
    // A node that makes watermarks discards those that reach it, and idleness too, but for the drain.
    const merged: WatermarkOutput = {
      watermark: (value) => (this.generates && value !== Infinity ? undefined : this.advance(value)),
      idle: (idle) => (this.generates ? undefined : this.setIdle(idle)),
    };
    const hasSides = node.type.inputs === 'sides' && !node.inputs.some((edge) => isBeside(edge));
    this.valves = (hasSides ? twoSides(merged) : [merged]).map((side) => new Valve(side));
  }

  get stalled(): boolean {
    return this.outbox.stalledSince !== undefined;
  }

  laneFor(input: number): WatermarkOutput {
    if (isBeside(this.node.inputs[input]!)) return UNHEEDED;
    return (this.valves[input] ?? this.valves[0]!).addLane();
  }

  // Receiving.

  isFreeFor(kind: Kind): boolean {
    return (
      this.queued === 0 && !this.inService && !this.stalled && (this.node.cost === 0 || kind !== Kind.Record)
    );
  }

  notify(): void {
    this.queued++;
    this.pump();
  }

  handle(channel: Channel, kind: Kind, value: number, key: number): void {
    if (kind === Kind.Record) this.process(value, key, channel.input);
    else if (kind === Kind.Watermark) channel.lane.watermark(value);
    else if (kind === Kind.Idle) channel.lane.idle(value === 1);
    else this.align(channel, value);
  }

  process(record: number, key: number, input: number): void {
    this.log.received.add(this.frame, record, key, input);
    this.operator.onRecord(record, key, input);
  }

  /** For a source, whose operator would only pass the record on. */
  read(record: number): void {
    this.beginFrame(FrameKind.Read, record);
    this.log.received.add(this.frame, record, NO_KEY, 0);
    this.emit(record, NO_KEY);
  }

  /** Handles what is queued, oldest first, until it must wait. */
  private pump(): void {
    if (this.pumping) return;
    this.pumping = true;
    for (let channel = this.oldestOpen(); channel; channel = this.oldestOpen()) {
      const element = channel.take();
      this.queued--;
      // A static table is there from the start, so it takes no time to load.
      if (element.kind !== Kind.Record || this.node.cost === 0 || channel.edge.stream.isStatic)
        this.replay(element);
      else this.serve(element);
    }
    this.pumping = false;
  }

  private oldestOpen(): Channel | undefined {
    if (this.queued === 0 || this.inService || this.stalled) return undefined;
    let oldest: Element | undefined;
    for (const { aligning, queue } of this.inputs) {
      if (!aligning && queue.first && queue.first.start < (oldest?.start ?? Infinity)) oldest = queue.first;
    }
    return oldest?.channel;
  }

  private serve(element: Element): void {
    this.inService = element;
    this.clock.schedule(this.clock.now + this.node.cost, Phase.Records, () => {
      this.replay(element);
      this.inService = undefined;
      if (this.announced) this.takeAnnounced(this.announced);
      this.pump();
    });
  }

  /** Something that waited gets a frame of its own. */
  private replay({ channel, kind, value, key }: Element): void {
    if (kind === Kind.Barrier && !this.isPending(value)) return;
    this.beginFrame(FRAME_FOR[kind], kind === Kind.Record || kind === Kind.Barrier ? value : -1);
    this.handle(channel, kind, value, key);
  }

  // Barriers.

  private isPending(checkpoint: number): boolean {
    return this.recorder.checkpoints[checkpoint]!.outcome === 'pending';
  }

  private align(channel: Channel, checkpoint: number): void {
    if (!this.isPending(checkpoint)) return;
    channel.aligning = true;
    if (this.aligning !== checkpoint) this.aligningSince = this.clock.now;
    this.aligning = checkpoint;
    if (this.inputs.some((input) => !input.aligning)) return;
    this.passBarrier(checkpoint);
    this.stopAligning(checkpoint);
  }

  /** Reads all its inputs again, if it was holding some back for this checkpoint. */
  stopAligning(checkpoint: number): void {
    if (this.aligning !== checkpoint) return;
    if (this.clock.now > this.aligningSince) {
      this.log.alignments.checkpoint.push(checkpoint);
      this.log.alignments.duration.push(this.clock.now - this.aligningSince);
    }
    this.aligning = NO_CHECKPOINT;
    for (const input of this.inputs) input.aligning = false;
    this.pump();
  }

  overtake(): void {
    const { overtaking } = this.job;
    if (!overtaking || overtaking.hasPassed(this)) return;
    if (this.inService) this.announced = overtaking;
    else this.passBarrier(overtaking.checkpoint);
  }

  private takeAnnounced(barrier: Overtaking): void {
    this.announced = undefined;
    // It may have timed out meanwhile.
    if (barrier !== this.job.overtaking) return;
    this.beginFrame(FrameKind.Barrier, barrier.checkpoint);
    this.passBarrier(barrier.checkpoint);
  }

  passBarrier(checkpoint: number): void {
    const overtaking = this.job.overtaking?.checkpoint === checkpoint ? this.job.overtaking : undefined;
    overtaking?.pass(this, this.job.sequence());
    this.epoch = checkpoint;
    this.log.barriers.frame.push(this.frame);
    this.log.barriers.checkpoint.push(checkpoint);
    this.log.barriers.subtask.push(this.subtask);
    this.operator.committer?.onBarrier(checkpoint);
    this.job.acknowledge(checkpoint, this);
    if (!overtaking) return this.broadcast(Kind.Barrier, checkpoint);
    for (const { to } of this.outputs.flatMap(({ channels }) => channels)) to.overtake();
  }

  // Watermarks.

  advance(watermark: number): void {
    if (watermark <= this.watermark) return;
    if (this.generates) this.setIdle(false);
    this.watermark = watermark;
    this.logWatermark();
    this.fireTimers(watermark);
    this.broadcast(Kind.Watermark, watermark - (this.node.time.holdsBack ?? 0));
    if (watermark === Infinity) this.job.drained();
  }

  setIdle(idle: boolean): void {
    if (idle === this.idle) return;
    this.idle = idle;
    this.logWatermark();
    this.broadcast(Kind.Idle, Number(idle));
  }

  emitWatermark(value: number): boolean {
    if (value <= this.watermark) return false;
    this.beginFrame(FrameKind.Watermark);
    this.advance(value);
    return true;
  }

  scheduleTick(at: number, action: () => void): Scheduled {
    return this.clock.schedule(at, Phase.Ticks, action, this.node.index);
  }

  noteIdleness(partition?: number): void {
    this.beginFrame(FrameKind.Idleness, partition);
  }

  trackPartitions(partitions: number): void {
    for (let index = 0; index < partitions; index++) this.log.partition(index);
  }

  notePartition(partition: number, value: number, idle: boolean, cause: number, frame = this.frame): void {
    this.log.partitions[partition]!.change(frame, value, idle, cause);
  }

  owns(key: number): boolean {
    return (
      this.job.subtasksOf(this.node).length === 1 || this.job.subtaskFor(this.node, key) === this.subtask
    );
  }

  sources(): SourceReader[] {
    return this.job.readersOf(this.node);
  }

  earliestInFlight(): number {
    return this.job.earliestInFlightTo(this.node);
  }

  // Sending.

  addOutput(output: Output): void {
    const [first, ...others] = (this.outputs = [...this.outputs, output]).filter(({ late }) => !late);
    this.next = others.length === 0 && first?.input === 0 ? first.chained : undefined;
  }

  protected route(record: number, key: number): void {
    if (this.next) this.next.process(record, key, 0);
    else this.send(record, key, false);
  }

  protected routeLate(record: number): void {
    this.log.sentLate.add(this.frame, record);
    this.send(record, NO_KEY, true);
  }

  private send(record: number, key: number, late: boolean): void {
    const { outputs } = this;
    for (let index = 0; index < outputs.length; index++) {
      const { channels, chained, input, late: isLate } = outputs[index]!;
      if (isLate !== late) continue;
      if (chained) chained.process(record, key, input);
      else
        this.sendOn(
          channels[channels.length === 1 ? 0 : this.job.subtaskFor(channels[0]!.edge.to, key)]!,
          record,
          key,
        );
    }
  }

  private sendOn(channel: Channel, record: number, key: number): void {
    this.job.overtaking?.sent(channel, record, key);
    this.outbox.send(channel, Kind.Record, record, key);
  }

  private broadcast(kind: Kind, value: number): void {
    for (const { channels } of this.outputs) {
      for (const channel of channels) this.outbox.send(channel, kind, value, NO_KEY);
    }
  }

  private logWatermark(): void {
    let [lowest, idle] = [Infinity, true];
    for (const task of this.job.subtasksOf(this.node)) {
      lowest = Math.min(lowest, task.watermark);
      idle &&= task.idle;
    }
    this.log.watermark.change(this.frame, lowest, idle);
  }
}
