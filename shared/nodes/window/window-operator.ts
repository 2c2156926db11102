import { Aggregator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { Codec } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import type { Fire, Trigger } from '../../operator/trigger';
import { holdsSessions } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, FiredBy, type Deadlines, type Span } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { RecordReader } from '../../trace/records';
import type { Assigner } from './assigners';
import type { WindowSettings } from './settings';
import { AlignedStore, SessionStore, type Window, type WindowStore } from './stores';
import type { WindowNode } from './type';

/** All in which the engines' windows differ. */
export interface WindowRules {
  assign: Assigner;
  trigger: Trigger;
  mode: WindowSettings['mode'];
  /** The clock that its windows are in. */
  domain: TimeDomain;
  /** From a window's end, when it is complete: at its last millisecond, -1, or at its end, 0. */
  completeAt: number;
  /** How long it is kept after that. */
  lateness: number;
  /** From a window's end, the limit: the watermark at which it takes no more records. */
  limitAt: number;
  /** Whether a record is judged by the session that it would make alone, rather than the one that it would merge into. */
  judgesBeforeMerging?: boolean;
}

/** Flink's window operator, with the panes of the Dataflow model. */
export class WindowOperator implements Operator {
  private readonly aggregator: Aggregator;
  private readonly store: WindowStore;
  private readonly paneShape: number;
  private readonly retractionShape: number;
  private readonly bounded: boolean;
  private readonly byEventTime: boolean;

  constructor(
    node: WindowNode,
    private readonly rules: WindowRules,
    protected readonly context: OperatorContext,
  ) {
    this.aggregator = aggregatorFor(node, context.records);
    const codec: Codec<Window> = (each, { entry, record }) => ({
      ...each,
      entry: entry(each.entry),
      accumulator: this.aggregator.copy(each.accumulator),
      trigger: { ...each.trigger },
      shown: each.shown?.map(record),
    });
    this.store = holdsSessions(node) ? new SessionStore(context, codec) : new AlignedStore(context, codec);
    this.paneShape = context.shape('own', node.stream.fields!);
    this.retractionShape = context.shape('extends', []);
    this.bounded = node.settings.window.kind !== 'global';
    this.byEventTime = rules.domain === 'event';
  }

  /** A savepoint may come from a job that allowed another lateness. */
  start(): void {
    const { timers, entries } = this.context;
    for (const { entry } of this.store.all()) {
      const { expires } = this.deadlinesOf(entry.end);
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
    let due: [Window, Fire][] | undefined;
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
      this.add(window, record);
      const fire = rules.trigger.onElement(window.entry, window.trigger, context);
      if (fire) (due ??= []).push([window, fire]);
    }
    if (!accepted) return this.turnAway(record, time, missed);
    const late = due?.find(([, { timing }]) => timing === 'late')?.[0].entry;
    if (missed) context.acceptLate(Fate.Partial, { limit: missed.end + rules.limitAt, window: missed });
    else if (late) context.acceptLate(Fate.Late, { limit: late.due!, window: late });
    if (due) for (const [window, fire] of due) this.fire(window, fire);
  }

  onTimer(domain: TimeDomain, time: number, entry: Entry): void {
    const window = this.store.find(entry.key, entry)!;
    const fire = this.rules.trigger.onTimer(entry, window.trigger, domain, time, this.context);
    if (fire) this.fire(window, fire);
    if (domain !== this.rules.domain || time !== entry.expires) return;
    this.remove(window);
    this.context.entries.close(entry, Closing.Expired);
  }

  /** Only processing-time windows outlast the drain, and they are lost. */
  onWatermark(watermark: number): void {
    if (watermark !== Infinity) return;
    for (const window of this.store.all()) {
      this.remove(window);
      this.context.entries.close(window.entry, Closing.Abandoned);
    }
  }

  protected add(window: Window, record: number): void {
    const { entries, records, order } = this.context;
    entries.add(window.entry, record);
    this.aggregator.add(window.accumulator, record, order, records.isRetraction(record) ? -1 : 1);
  }

  private turnAway(record: number, time: number, missed: Span | undefined): void {
    const { context, rules } = this;
    // Between hops that leave gaps there is no window, and Flink goes by the record's own time.
    const limit = missed ? missed.end + rules.limitAt : time + rules.lateness;
    if (this.isPast(limit)) context.dropLate(record, { limit, window: missed });
    else context.reject(Fate.Unassigned);
  }

  private isPast(limit: number): boolean {
    return this.byEventTime && limit <= this.context.watermark;
  }

  private deadlinesOf(end: number): Deadlines {
    const { completeAt, lateness, trigger } = this.rules;
    return { due: trigger.firesWhenDue ? end + completeAt : undefined, expires: end + completeAt + lateness };
  }

  /** Undefined if it is too late for that. */
  private windowFor(key: number, span: Span): Window | undefined {
    const { limitAt, judgesBeforeMerging } = this.rules;
    const parts = this.store.touching(key, span);
    const bounds =
      parts.length === 0
        ? span
        : { start: Math.min(span.start, parts[0]!.start), end: Math.max(span.end, parts.at(-1)!.entry.end) };
    if (this.isPast((judgesBeforeMerging ? span : bounds).end + limitAt)) return undefined;
    return this.store.find(key, bounds) ?? this.open(key, bounds, parts);
  }

  /** A new window, which takes over the sessions that it covers. */
  private open(key: number, bounds: Span, parts: readonly Window[]): Window {
    const { context, rules } = this;
    const entry = context.entries.openWindow(key, bounds, this.deadlinesOf(bounds.end));
    const window: Window = {
      start: bounds.start,
      entry,
      accumulator: parts[0]?.accumulator ?? this.aggregator.empty(),
      trigger: rules.trigger.onOpen(
        entry,
        parts.map((part) => part.trigger),
        context,
      ),
      panes: 0,
      shown: rules.mode === 'retracting' ? parts.flatMap((part) => part.shown!) : undefined,
    };
    for (const part of parts) {
      this.remove(part);
      context.entries.merge(entry, part.entry);
      if (part !== parts[0]) this.aggregator.merge(window.accumulator, part.accumulator);
    }
    this.store.add(window);
    context.timers.set(rules.domain, entry.expires, entry);
    return window;
  }

  private fire(window: Window, { timing, cause }: Fire): void {
    const { context } = this;
    const { records, keys } = context;
    const { entry, shown } = window;
    // The panes of the sessions that it was merged from had other bounds, so they are deleted and not updated.
    const updates = window.panes > 0 && shown !== undefined && shown.length > 0;
    for (const pane of shown ?? [])
      context.fire(
        records.extend(this.retractionShape, pane, [], updates ? '-U' : '-D'),
        entry,
        FiredBy.Replacement,
      );

    const bounds = this.bounded ? [entry.start, entry.end] : [];
    const values = [...keys.valuesOf(entry.key), ...bounds, ...this.aggregator.results(window.accumulator)];
    const time = window.newest ?? entry.end - 1;
    const pane = records.makePane(this.paneShape, time, values, updates ? '+U' : '+I', {
      timing,
      index: window.panes++,
    });
    if (shown) window.shown = [pane];
    context.fire(pane, entry, cause);
    if (this.rules.mode !== 'discarding') return;
    window.accumulator = this.aggregator.empty();
    context.entries.clear(entry);
  }

  private remove(window: Window): void {
    const { context, rules } = this;
    rules.trigger.clear(window.entry, window.trigger, context);
    context.timers.delete(rules.domain, window.entry.expires, window.entry);
    this.store.remove(window);
  }
}

export function aggregatorFor(
  { id, settings, inputs }: WindowNode,
  records: OperatorContext['records'] | RecordReader,
): Aggregator {
  return new Aggregator(settings.aggregates, records, id, inputs[0]!.stream.retracts);
}
