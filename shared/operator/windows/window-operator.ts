import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, type Deadlines, type Span } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { OperatorContext } from '../context';
import type { Codec, References } from '../keyed-state';
import type { Operator } from '../operator';
import type { Fire } from '../trigger';
import type { WindowRules } from './rules';
import { AlignedStore, PagedStore, SessionStore, type Window, type WindowStore } from './stores';
import { WaitingWindows } from './waiting-windows';

/** What windows make of their records, and give when they fire. */
export interface Contents<Held> {
  empty(): Held;
  /** `order` is the record's place in the order of arrival. */
  add(window: Window<Held>, record: number, order: number): void;
  /** Whether `add` looks at nothing but its arguments, so that it can take the rows of a stretch. */
  readonly takesStretches?: boolean;
  /** Adds what another session holds. */
  merge(held: Held, other: Held): void;
  copy(held: Held, references: References): Held;
  /** Whether all its records were taken back, so that it gives nothing. */
  isEmptied?(held: Held): boolean;
  /** `time` is the event time of the window's results. */
  fire(window: Window<Held>, fire: Fire, time: number): void;
}

/** Flink's window operator. */
export class WindowOperator<Held> implements Operator {
  readonly onStretch: Operator['onStretch'];
  private readonly store: WindowStore<Held>;
  private readonly byEventTime: boolean;

  constructor(
    protected readonly rules: WindowRules,
    protected readonly contents: Contents<Held>,
    protected readonly context: OperatorContext,
  ) {
    const codec: Codec<Window<Held>> = (each, references) => ({
      start: each.start,
      end: each.end,
      entry: references.entry(each.entry),
      held: contents.copy(each.held, references),
      trigger: { ...each.trigger },
      panes: each.panes,
      shown: each.shown?.map(references.record),
      newest: each.newest,
    });
    if (rules.overlap) this.store = new PagedStore(context, codec, rules.overlap);
    else this.store = rules.merges ? new SessionStore(context, codec) : new AlignedStore(context, codec);
    this.byEventTime = rules.domain === 'event';
    if (contents.takesStretches && this.byEventTime && rules.trigger.onlyWaits && rules.tiles) {
      const isWaiting = ({ end }: Span): boolean => this.overAt(end) + rules.completeAt > context.watermark;
      let waiting: WaitingWindows<Held> | undefined;
      this.onStretch = (stretch) =>
        (waiting ??= new WaitingWindows(rules, this.store, contents, context, isWaiting)).take(stretch);
    }
  }

  /** A savepoint may come from a job that allowed another lateness. */
  start(): void {
    const { timers, entries } = this.context;
    for (const { entry, end } of this.store.all()) {
      const { expires } = this.deadlinesOf(end);
      if (expires === entry.expires) continue;
      if (entry.expires !== entry.due) timers.delete(this.rules.domain, entry.expires, entry);
      entries.setExpiry(entry, expires);
      timers.set(this.rules.domain, expires, entry);
    }
  }

  onRecord(record: number, key: number): void {
    const { context, rules } = this;
    const time = this.byEventTime ? context.records.time(record) : context.now;
    const spans = rules.assign(time);
    // Every write comes before any pane, so that they all fall in the record's own frame.
    let due: [Window<Held>, Fire][] | undefined;
    let missed: Span | undefined;
    let accepted = false;
    for (let index = 0; index < spans.length; index++) {
      const span = spans[index]!;
      const window = this.windowFor(key, span);
      if (!window) {
        if (!missed || span.end > missed.end) missed = span;
        continue;
      }
      accepted = true;
      context.entries.add(window.entry, record);
      this.contents.add(window, record, context.order);
      const fire = rules.trigger.onElement(window.entry, window.trigger, context);
      if (fire) (due ??= []).push([window, fire]);
    }
    if (!accepted || missed || due) this.conclude(record, time, accepted, missed, due);
  }

  /** Gives the verdict on a record, by the latest window that it `missed`, and fires those that it made `due`. */
  protected conclude(
    record: number,
    time: number,
    accepted: boolean,
    missed: Span | undefined,
    due: [Window<Held>, Fire][] | undefined,
  ): void {
    const { context } = this;
    if (!accepted) return this.turnAway(record, time, missed);
    const late = due?.find(([, { timing }]) => timing === 'late')?.[0].entry;
    if (missed)
      context.acceptLate(Fate.Partial, { limit: this.limitOf(missed.end), window: this.instantsOf(missed) });
    else if (late) context.acceptLate(Fate.Late, { limit: late.due!, window: late });
    if (due) for (const [window, fire] of due) this.fire(window, fire);
  }

  onTimer(domain: TimeDomain, time: number, entry: Entry): void {
    const window = this.store.find(entry.key, entry.wall ?? entry)!;
    const fire = this.rules.trigger.onTimer(entry, window.trigger, domain, time, this.context);
    const isEmptied = this.contents.isEmptied?.(window.held);
    if (fire && !isEmptied) this.fire(window, fire);
    if (domain !== this.rules.domain || time !== entry.expires) return;
    // This was then its only timer, so none is left to delete.
    if (this.rules.trigger.onlyWaits && entry.due === time) this.store.remove(window);
    else this.remove(window);
    this.context.entries.close(entry, isEmptied ? Closing.Retracted : Closing.Expired);
  }

  /** Only processing-time windows outlast the drain, and they are lost. */
  onWatermark(watermark: number): void {
    if (watermark !== Infinity) return;
    for (const window of this.store.all()) {
      this.remove(window);
      this.context.entries.close(window.entry, Closing.Abandoned);
    }
  }

  private turnAway(record: number, time: number, missed: Span | undefined): void {
    const { context, rules } = this;
    // Between hops that leave gaps there is no window, and Flink goes by the record's own time.
    const limit = missed ? this.limitOf(missed.end) : time + rules.lateness;
    if (this.isPast(limit)) context.dropLate(record, { limit, window: missed && this.instantsOf(missed) });
    else context.reject(Fate.Unassigned);
  }

  protected isPast(limit: number): boolean {
    return this.byEventTime && limit <= this.context.watermark;
  }

  private instantsOf(bounds: Span): Span {
    return this.rules.wall?.instants(bounds) ?? bounds;
  }

  /** The instant at which a window with this end on its own clock is over. */
  private overAt(end: number): number {
    const { wall } = this.rules;
    return wall ? wall.due(end) + 1 : end;
  }

  protected limitOf(end: number): number {
    return this.overAt(end) + this.rules.limitAt;
  }

  private deadlinesOf(end: number): Deadlines {
    const { completeAt, lateness, trigger } = this.rules;
    const complete = this.overAt(end) + completeAt;
    return { due: trigger.firesWhenDue ? complete : undefined, expires: complete + lateness };
  }

  /** Undefined if it is too late for that. */
  protected windowFor(key: number, span: Span): Window<Held> | undefined {
    const parts = this.store.touching(key, span);
    const bounds =
      parts.length === 0
        ? span
        : { start: Math.min(span.start, parts[0]!.start), end: Math.max(span.end, parts.at(-1)!.end) };
    if (this.isPast(this.limitOf((this.rules.judgesBeforeMerging ? span : bounds).end))) return undefined;
    return this.store.find(key, bounds) ?? this.open(key, bounds, parts);
  }

  /** A new window, which takes over the sessions that it covers. */
  private open(key: number, bounds: Span, parts: readonly Window<Held>[]): Window<Held> {
    const { context, rules } = this;
    const { start, end } = bounds;
    const deadlines = this.deadlinesOf(end);
    const entry = context.entries.openWindow(key, this.instantsOf(bounds), deadlines, rules.wall && bounds);
    const window: Window<Held> = {
      start,
      end,
      entry,
      held: parts[0]?.held ?? this.contents.empty(),
      trigger: rules.trigger.onOpen(
        entry,
        parts.map((part) => part.trigger),
        context,
      ),
      panes: 0,
      shown: rules.retracts ? parts.flatMap((part) => part.shown!) : undefined,
      newest: undefined,
    };
    for (const part of parts) {
      this.remove(part);
      context.entries.merge(entry, part.entry);
      if (part !== parts[0]) this.contents.merge(window.held, part.held);
    }
    this.store.add(window);
    context.timers.set(rules.domain, entry.expires, entry);
    return window;
  }

  private fire(window: Window<Held>, fire: Fire): void {
    this.contents.fire(window, fire, this.rules.wall?.resultTime(window.end) ?? window.end - 1);
  }

  private remove(window: Window<Held>): void {
    const { context, rules } = this;
    rules.trigger.clear(window.entry, window.trigger, context);
    context.timers.delete(rules.domain, window.entry.expires, window.entry);
    this.store.remove(window);
  }
}
