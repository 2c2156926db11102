import { briefMemo } from '../base/memo';
import type { OperatorContext, SinkContext, TimerService } from '../operator/context';
import { KeyedState, WindowState, type Codec, type References } from '../operator/keyed-state';
import type { Operator } from '../operator/operator';
import { isStateful, type GraphNode } from '../schema/graph';
import { Fate, FiredBy, type Closing, type LateRule, type Rejection } from '../trace/decisions';
import { FrameKind, NEVER, type FrameLog } from '../trace/frames';
import { NO_KEY, type Keys } from '../trace/keys';
import { EntryRecorder, type Entry } from '../trace/recorder/entry-recorder';
import type { NodeRecorder } from '../trace/recorder/node-recorder';
import type { Recorder } from '../trace/recorder/recorder';
import type { Records, Shape } from '../trace/records';
import type { Stretch } from '../trace/stretch';
import { meterOf, type Meter } from './budget';
import { Phase, type Clock } from './clock';
import { rehearse } from './rehearsal';
import { StateBackend, type KeyedSnapshot } from './state-backend';

/** One subtask's operator, and the context that it runs in. Each engine says how records get to it and away. */
export abstract class OperatorHost implements SinkContext {
  readonly records: Records;
  readonly keys: Keys;
  readonly entries: EntryRecorder;
  readonly log: NodeRecorder;
  readonly backend: StateBackend;
  operator!: Operator;
  watermark = -Infinity;
  /** Set in a plain chain, where every record goes straight to the first input of this one. */
  protected next: OperatorHost | undefined = undefined;
  private readonly frames: FrameLog;
  private readonly keepsKeys: boolean;
  private readonly meter: Meter;

  constructor(
    readonly recorder: Recorder,
    readonly clock: Clock,
    readonly node: GraphNode,
    readonly subtask: number,
  ) {
    ({ records: this.records, keys: this.keys, frames: this.frames } = recorder);
    this.log = recorder.nodes[node.index]!;
    this.meter = meterOf(recorder);
    this.entries = new EntryRecorder(this.log, recorder.frames, subtask, this.meter);
    this.backend = new StateBackend(clock, node, () => this.operator);
    this.keepsKeys = node.stream.key !== undefined;
  }

  /** The last checkpoint or commit. A crash undoes the drops that were counted since. */
  protected abstract get epoch(): number;
  /** Hands a record to the nodes on its main output. */
  protected abstract route(record: number, key: number): void;
  protected abstract routeLate(record: number): void;

  get frame(): number {
    return this.frames.last;
  }

  /** Starts a new frame of the replay, about this node. */
  beginFrame(kind: FrameKind, subject?: number): void {
    this.frames.begin(this.clock.now, kind, this.node.index, subject);
  }

  /** Whether all after a source, as far as a node with state, is a plain chain that takes stretches. */
  get offersStretches(): boolean {
    const { next } = this;
    return next?.operator.onStretch !== undefined && (isStateful(next.node) || next.offersStretches);
  }

  /** For a source. Gives the place of the first row that was left. */
  readStretch(stretch: Stretch): number {
    stretch.frame = this.frame + 1 - stretch.from;
    const end = this.emitStretch(stretch);
    this.frames.beginStretch(stretch, end, this.node.index);
    this.log.received.addStretch(stretch, end);
    return end;
  }

  /** Fires the event-time timers up to a watermark, then tells the operator. */
  protected fireTimers(watermark: number): void {
    this.backend.advance(watermark);
    this.operator.onWatermark?.(watermark);
  }

  // What the operator may do.

  get now(): number {
    return this.clock.now;
  }

  get order(): number {
    return this.log.order;
  }

  get timers(): TimerService {
    return this.backend;
  }

  shape(layout: Shape['layout'], fields: readonly string[]): number {
    return this.records.shape({ node: this.node.index, layout, fields });
  }

  state<T>(name: string, codec: Codec<T>): KeyedState<T> {
    return this.backend.register(name, new KeyedState<T>(), codec);
  }

  windowState<T>(name: string, codec: Codec<T>): WindowState<T> {
    return this.backend.register(name, new WindowState<T>(), codec);
  }

  emit(record: number, key: number): void {
    this.meter.spend(1);
    this.log.sent.add(this.frames.last, record);
    this.route(record, this.keepsKeys ? key : NO_KEY);
  }

  emitStretch(stretch: Stretch): number {
    const { operator, log } = this.next!;
    const end = operator.onStretch!(stretch);
    log.received.addStretch(stretch, end);
    this.log.sent.addStretch(stretch, end);
    return end;
  }

  fire(record: number, from: Entry, cause: FiredBy, closing?: Closing): void {
    const drained = cause === FiredBy.Watermark && this.watermark === Infinity;
    this.beginFrame(FrameKind.Result, record);
    this.log.firings.add(this.frame, record, from, drained ? FiredBy.Drain : cause, this.watermark);
    if (closing !== undefined) this.entries.close(from, closing);
    this.emit(record, from.key);
  }

  update(record: number, from: Entry): void {
    this.log.firings.add(this.frame, record, from, FiredBy.EachRecord, this.watermark);
    this.emit(record, from.key);
  }

  spend(work: number): void {
    this.meter.spend(work);
  }

  rehearse(standIn: (context: OperatorContext) => Operator): void {
    rehearse(this.recorder, this.node, standIn);
  }

  noteExpiry(): void {
    this.beginFrame(FrameKind.Expiry);
  }

  assignKey(key: number): void {
    this.log.received.assignKey(key);
  }

  reject(fate: Rejection): void {
    this.log.received.judge(fate);
  }

  acceptLate(fate: Fate, rule: LateRule): void {
    const { received, lateness } = this.log;
    received.judge(fate);
    lateness.add(received.length - 1, rule, this.watermark, this.subtask);
  }

  dropLate(record: number, rule: LateRule): void {
    this.acceptLate(Fate.Dropped, rule);
    this.log.drops.add(this.frame, this.log.received.length - 1, this.epoch);
    this.routeLate(record);
  }

  after(duration: number, action: () => void): void {
    this.clock.schedule(this.clock.now + duration, Phase.Records, action);
  }

  get transactions(): SinkContext['transactions'] {
    const { transactions: all, received } = this.log;
    const isPending = (id: number): boolean => all[id]!.outcome === 'pending';
    return {
      isPending,
      begin: () => all.push({ writes: [], openedAt: this.now, outcome: 'pending', settled: NEVER }) - 1,
      write: (id) => void all[id]!.writes.push(received.length - 1),
      preCommit: (id, checkpoint) => void (all[id]!.checkpoint = checkpoint),
      settle: (id, outcome, tookTime) => {
        if (!isPending(id)) return;
        if (tookTime) this.beginFrame(FrameKind.Commit, id);
        Object.assign(all[id]!, { outcome, settled: this.frame });
      },
    };
  }

  // Checkpoints.

  snapshot(): OperatorSnapshot {
    this.log.entries.catchUp();
    return { keyed: this.backend.snapshot(), committer: this.operator.committer?.snapshot() };
  }

  /** Takes the keys that it `owns` out of what all the node's subtasks saved. */
  restore(snapshots: readonly OperatorSnapshot[], owns: (key: number) => boolean = () => true): void {
    const references: References = {
      entry: briefMemo((entry: Entry) => this.entries.restore(entry)),
      record: (record) => record,
    };
    for (const { keyed } of snapshots) this.backend.restore(keyed, references, owns);
    this.operator.committer?.restore(snapshots.map(({ committer }) => committer));
  }
}

export interface OperatorSnapshot {
  keyed: KeyedSnapshot;
  committer?: unknown;
}
