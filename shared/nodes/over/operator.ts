import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  mapList,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import { Aggregator, type Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import type { Operators } from '../../operator/plan';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { over, OverNode } from './type';

/** One key's past. */
interface History {
  /** Records that wait for the watermark to reach their time. */
  waiting: SortedList<Entry>;
  /** The records in the frame, as they left. Of an unbounded frame only the newest, which stands for them all. */
  counted: SortedList<Entry>;
  accumulator: Accumulator;
  /** A bounded frame drops a record at or below the last timer that fired. */
  lastTimer: number;
  /** When the time to live is up, by the clock. */
  forgetAt: number;
}

/** Flink SQL's `OVER` by rows, or with no bound. */
class Over implements Operator {
  private readonly histories: KeyedState<History>;
  private readonly aggregator: Aggregator;
  private readonly shape: number;
  private readonly bounded: boolean;
  private readonly mostCounted: number;

  constructor(
    private readonly node: OverNode,
    private readonly cause: FiredBy,
    private readonly ttl: number | undefined,
    private readonly context: OperatorContext,
  ) {
    const { frame, aggregates } = node.settings;
    this.bounded = frame.kind === 'rows';
    this.mostCounted = frame.kind === 'rows' ? frame.preceding + 1 : 1;
    this.aggregator = new Aggregator(node, context.records, this.bounded, context);
    this.shape = context.shape(
      'extends',
      aggregates.map((spec) => spec.as),
    );
    this.histories = context.state('histories', (history, { entry }) => ({
      ...history,
      waiting: mapList(history.waiting, entry),
      counted: mapList(history.counted, entry),
      accumulator: this.aggregator.copy(history.accumulator),
    }));
  }

  onRecord(record: number, key: number, input: number): void {
    const { context, bounded } = this;
    const time = context.records.time(record);
    const history = this.histories.get(key) ?? this.begin(key);
    this.keepAlive(key, history);
    if (this.node.settings.time === 'processing') {
      const entry = context.entries.keep(record, key, input, time, { expires: Infinity });
      return this.release(history, [entry], FiredBy.EachRecord);
    }
    if (bounded && time <= history.lastTimer)
      return context.dropLate(record, { limit: time, keyTimer: history.lastTimer });
    if (time <= context.watermark) {
      if (!bounded) return context.dropLate(record, { limit: time });
      context.acceptLate(Fate.Late, { limit: time });
    }
    insert(history.waiting, context.entries.keep(record, key, input, time, { due: time, expires: Infinity }));
    context.timers.set('event', time, key);
  }

  onTimer(domain: TimeDomain, time: number, key: number): void {
    const history = this.histories.get(key)!;
    if (domain === 'processing') return this.forget(key, history);
    history.lastTimer = time;
    const due = takeBefore(history.waiting, indexAfter(history.waiting, time));
    if (this.node.settings.frame.kind === 'allTimes') this.release(history, due, this.cause);
    else for (const entry of due) this.release(history, [entry], this.cause);
    this.keepAlive(key, history);
  }

  /** Counts some records, and sends them on with the same results. */
  private release({ counted, accumulator }: History, peers: readonly Entry[], cause: FiredBy): void {
    const { context, aggregator } = this;
    // After a restart an older record may follow a newer one, so this list goes by leaving and not by time.
    for (const entry of peers) counted.items.push(entry);
    const pushedOut = takeBefore(counted, Math.max(counted.head, counted.items.length - this.mostCounted));
    if (this.bounded)
      for (const { record, order } of pushedOut) aggregator.add(accumulator, record, order, -1);
    for (const { record, order } of peers) aggregator.add(accumulator, record, order);
    const results = aggregator.results(accumulator);
    for (const entry of peers)
      context.fire(context.records.extend(this.shape, entry.record, results), entry, cause);
    for (const entry of pushedOut) context.entries.close(entry, Closing.Replaced);
  }

  private begin(key: number): History {
    const history: History = {
      waiting: emptyList(),
      counted: emptyList(),
      accumulator: this.aggregator.empty(),
      lastTimer: -Infinity,
      forgetAt: -Infinity,
    };
    this.histories.set(key, history);
    return history;
  }

  /** Flink keeps a key for between one and one and a half times to live, so that it seldom moves the timer. */
  private keepAlive(key: number, history: History): void {
    const { ttl, context } = this;
    if (ttl === undefined) return;
    // Only an unbounded frame by processing time has state that expires by itself, and on the dot.
    const longest = this.bounded || this.node.settings.time === 'event' ? Math.floor(1.5 * ttl) : ttl;
    let { forgetAt } = history;
    context.timers.delete('processing', forgetAt, key);
    // A timer that found records waiting was set again, as often as it took.
    if (forgetAt > -Infinity && forgetAt < context.now)
      forgetAt += Math.ceil((context.now - forgetAt) / longest) * longest;
    history.forgetAt = context.now + ttl > forgetAt ? context.now + longest : forgetAt;
    context.timers.set('processing', history.forgetAt, key);
  }

  private forget(key: number, { waiting, counted }: History): void {
    if (this.ttl === undefined || sizeOf(waiting) > 0) return;
    this.histories.delete(key);
    if (sizeOf(counted) > 0) this.context.noteExpiry();
    for (const entry of itemsOf(counted)) this.context.entries.close(entry, Closing.Expired);
  }
}

export const overOperators: Operators<(typeof over)['settings']> = {
  flink: (node) => ({ create: (context) => new Over(node, FiredBy.Watermark, node.settings.ttl, context) }),
  spark: () => ({
    message:
      "Spark has no aggregate over earlier rows (SQL's OVER) on a stream. A real job keeps one in transformWithState, which Tidemark does not simulate.",
  }),
  'kafka-streams': () => ({
    message:
      "Kafka Streams has no aggregate over earlier rows (SQL's OVER). A real job keeps one in a processor with a state store, which Tidemark does not simulate.",
  }),
  batch: (node) => ({ create: (context) => new Over(node, FiredBy.EndOfBatch, undefined, context) }),
};
