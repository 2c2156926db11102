import { KeyedOperator } from '../../engine/keyed-operator';
import type { Context } from '../../operator/operator';
import { Closing, NO_WRITE } from '../../trace/entries';
import { FrameKind } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import { Fate } from '../../trace/node-log';
import type { Timing } from '../../trace/records';
import { Aggregator, type Accumulator } from '../../operator/aggregator';
import { assignerFor, type Assigner, type Span } from './assigners';
import { AlignedStore, SessionStore, type WindowStore } from './stores';
import { keptFor, paneFields, type WindowSettings } from './settings';

/** One key's window, from its first record until it is removed or merged away. */
export interface Window {
  key: number;
  start: number;
  end: number;
  /** Emptied after each pane when discarding. */
  accumulator: Accumulator;
  /** The index of its next pane. */
  panes: number;
  /** Records that are in no pane yet. */
  fresh: number;
  /** Whether an on-time pane is due at `end - 1`. Cleared by that pane, and set again by a record after a restart. */
  armed: boolean;
  /** Whether it has had an on-time or late pane, after which no early one comes. */
  fired: boolean;
  /** When its early timer is due; infinity with none. Cleared by any pane. */
  earlyAt: number;
  /** When retracting: the panes that its next one replaces. */
  shown?: number[];
  /** For an engine that stamps a pane with its newest record's time, rather than `end - 1`. */
  newest?: number;
  /** Set when it leaves the store, so that its timers do nothing. */
  gone: boolean;
  /** Its place in the log, and the newest write to it there. */
  entry: number;
  write: number;
}

/** Flink's window operator, with the panes of the Dataflow model. */
export class WindowOperator extends KeyedOperator<Window> {
  protected assign: Assigner;
  private readonly aggregator: Aggregator;
  private readonly aligned = new AlignedStore<Window>();
  private readonly sessions?: SessionStore<Window>;
  private readonly store: WindowStore<Window>;
  private readonly byEventTime: boolean;
  private readonly lateness: number;
  private readonly paneShape: number;
  private readonly retractionShape: number;

  constructor(
    protected readonly settings: WindowSettings,
    context: Context,
  ) {
    super(context);
    const { node, run } = context;
    this.assign = assignerFor(settings.window);
    this.aggregator = new Aggregator(
      settings.aggregates,
      run.records,
      node.id,
      node.inputs[0]!.stream.retracts,
    );
    if (settings.window.kind === 'session') this.sessions = new SessionStore();
    this.store = this.sessions ?? this.aligned;
    this.byEventTime = settings.time === 'event' || settings.window.kind === 'global';
    this.lateness = keptFor(settings);
    this.paneShape = run.records.shape(node.index, paneFields(settings, node.key));
    this.retractionShape = run.records.shape(node.index, []);
  }

  override onRecord(record: number, key: number): void {
    const { context } = this;
    const time = this.byEventTime ? context.run.records.time(record) : context.clock.now;
    const spans = this.assign(time);
    // The log gets every write before any pane, so that they all fall in the record's own frame.
    let due: Window[] | undefined;
    let taken = 0;
    let late = false;
    for (let index = 0; index < spans.length; index++) {
      const span = spans[index]!;
      const window = this.sessions ? this.sessionFor(key, span, this.sessions) : this.windowFor(key, span);
      if (!window) continue;
      taken++;
      late ||= this.isPassed(window.end);
      if (this.add(window, record)) (due ??= []).push(window);
    }
    if (taken === 0) {
      return time + this.lateness <= context.watermark && this.byEventTime
        ? context.drop(record)
        : context.log.judge(Fate.Unassigned);
    }
    if (taken < spans.length || late) context.log.judge(taken < spans.length ? Fate.Partial : Fate.Late);
    if (due) for (const window of due) this.fire(window, this.isPassed(window.end) ? 'late' : 'early');
  }

  override onWatermark(watermark: number): void {
    super.onWatermark(watermark);
    // Only processing-time windows outlast the drain, and they are lost.
    if (watermark === Infinity)
      for (const window of Array.from(this.held())) this.remove(window, Closing.Abandoned);
  }

  protected held(): Iterable<Window> {
    return this.store.all();
  }

  protected adopt(window: Window): void {
    this.reopen([window]);
    this.logWrite(window, window.write);
    this.store.add(window);
  }

  protected onEventTimer(window: Window, time: number): void {
    if (window.gone) return;
    if (window.armed && time === window.end - 1) this.fire(window, 'on-time');
    if (time === window.end - 1 + this.lateness) this.remove(window, Closing.Expired);
  }

  protected override onClockTimer(window: Window, time: number): void {
    if (!this.byEventTime && time === window.end - 1) this.onEventTimer(window, time);
    else if (!window.gone && time === window.earlyAt) this.fire(window, 'early');
  }

  protected isPassed(end: number): boolean {
    return this.byEventTime && end - 1 <= this.context.watermark;
  }

  private windowFor(key: number, { start, end }: Span): Window | undefined {
    if (this.isPassed(end + this.lateness)) return undefined;
    return this.aligned.find(key, start) ?? this.open(key, start, end, []);
  }

  protected sessionFor(key: number, span: Span, sessions: SessionStore<Window>): Window | undefined {
    const parts = sessions.touching(key, span);
    const start = Math.min(span.start, parts[0]?.start ?? Infinity);
    const end = Math.max(span.end, parts.at(-1)?.end ?? -Infinity);
    if (this.isPassed(end + this.lateness)) return undefined;
    return parts[0]?.start === start && parts[0].end === end ? parts[0] : this.open(key, start, end, parts);
  }

  /** A new window, which takes over the sessions that it covers. */
  private open(key: number, start: number, end: number, parts: readonly Window[]): Window {
    const { log, frame } = this.context;
    const window: Window = {
      key,
      start,
      end,
      accumulator: parts[0]?.accumulator ?? this.aggregator.empty(),
      panes: 0,
      fresh: 0,
      armed: false,
      fired: false,
      earlyAt: Infinity,
      shown: this.settings.mode === 'retracting' ? parts.flatMap((part) => part.shown!) : undefined,
      gone: false,
      entry: log.entries.open(frame, key, start, end),
      write: parts[0]?.write ?? NO_WRITE,
    };
    for (const part of parts) {
      this.remove(part, Closing.Merged, window.entry);
      window.fresh += part.fresh;
      window.earlyAt = Math.min(window.earlyAt, part.earlyAt);
      if (part === parts[0]) continue;
      this.aggregator.merge(window.accumulator, part.accumulator);
      this.logWrite(window, log.writes.merge(frame, window.entry, part.write, window.write));
    }
    this.store.add(window);
    if (window.earlyAt !== Infinity) this.setClockTimer(window.earlyAt, window);
    if (this.lateness > 0) this.setEventTimer(end - 1 + this.lateness, window);
    return window;
  }

  /** Gives whether the window must fire now. */
  protected add(window: Window, record: number): boolean {
    const { log, frame, clock, run } = this.context;
    const write = log.writes.add(frame, window.entry, record, window.write);
    this.logWrite(window, write);
    this.aggregator.add(window.accumulator, record, write, run.records.isRetraction(record) ? -1 : 1);
    window.fresh++;
    if (this.isPassed(window.end)) return true;
    if (!window.armed) {
      window.armed = true;
      if (this.byEventTime) this.setEventTimer(window.end - 1, window);
      else this.setClockTimer(window.end - 1, window);
    }
    const { early } = this.settings;
    if (!early || window.fired) return false;
    if (early.count !== undefined && window.fresh >= early.count) return true;
    if (early.after !== undefined && window.earlyAt === Infinity) {
      this.setClockTimer((window.earlyAt = clock.now + early.after), window);
    }
    return false;
  }

  protected fire(window: Window, timing: Timing): void {
    const { context } = this;
    const { records, keys } = context.run;
    for (const pane of window.shown ?? []) this.emit(window, records.retract(this.retractionShape, pane));
    const bounds = this.settings.window.kind === 'global' ? [] : [window.start, window.end];
    const values = [...keys.valuesOf(window.key), ...bounds, ...this.aggregator.results(window.accumulator)];
    const time = window.newest ?? window.end - 1;
    const pane = records.makePane(this.paneShape, values, time, timing, window.panes++);
    if (window.shown) window.shown = [pane];
    window.fresh = 0;
    window.earlyAt = Infinity;
    if (timing !== 'early') [window.fired, window.armed] = [true, false];
    this.emit(window, pane);
    if (this.settings.mode !== 'discarding') return;
    window.accumulator = this.aggregator.empty();
    this.logWrite(window, context.log.writes.clear(context.frame, window.entry, window.write));
  }

  private emit(window: Window, record: number): void {
    const { context } = this;
    context.beginFrame(FrameKind.Result, record);
    context.log.addPane(context.frame, record, window.entry, window.write);
    context.emit(record, NO_KEY);
  }

  private logWrite(window: Window, write: number): void {
    window.write = write;
    this.context.log.entries.lastWrite.set(window.entry, write);
  }

  private remove(window: Window, closing: Closing, into?: number): void {
    window.gone = true;
    this.store.remove(window);
    this.context.log.entries.close(this.context.frame, window.entry, closing, into);
  }
}
