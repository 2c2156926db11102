import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  mapList,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import { Aggregator, type Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import { onlyByEventTime, type Operators } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { trailing } from './type';

type TrailingNode = GraphNode<(typeof trailing)['settings']>;

/** A record, and its time by the node's clock. */
interface Timed {
  start: number;
  entry: Entry;
}

/** One key's recent past. All of it goes at `expiry`. */
interface History {
  /** Records that wait for the node's clock to reach their time. */
  waiting: SortedList<Timed>;
  /** Records that have left, and are in `accumulator` until they fall out of the range. */
  counted: SortedList<Timed>;
  accumulator: Accumulator;
  /** A record at or below the last timer that fired is dropped. */
  lastTimer: number;
  expiry: number;
}

/** How long after its time a record leaves. By the clock, more records may come until the millisecond is over. */
const WAIT: Record<TimeDomain, number> = { event: 0, processing: 1 };

/** Flink SQL's `OVER` with a range. */
class RangeOver implements Operator {
  private readonly histories: KeyedState<History>;
  private readonly aggregator: Aggregator;
  private readonly shape: number;
  private readonly size: number;
  private readonly domain: TimeDomain;

  constructor(
    node: TrailingNode,
    private readonly cause: FiredBy,
    private readonly context: OperatorContext,
  ) {
    const { settings } = node;
    this.size = settings.size;
    this.domain = settings.time;
    this.aggregator = new Aggregator(node, context.records, true, context);
    this.shape = context.shape(
      'extends',
      settings.aggregates.map((spec) => spec.as),
    );
    this.histories = context.state('histories', (history, { entry }) => ({
      ...history,
      counted: mapList(history.counted, (each) => ({ ...each, entry: entry(each.entry) })),
      waiting: mapList(history.waiting, (each) => ({ ...each, entry: entry(each.entry) })),
      accumulator: this.aggregator.copy(history.accumulator),
    }));
  }

  onRecord(record: number, key: number, input: number): void {
    const { context, size, domain } = this;
    const happened = context.records.time(record);
    const time = domain === 'event' ? happened : context.now;
    const history = this.histories.get(key) ?? this.begin(key);
    if (domain === 'event') {
      if (time <= history.lastTimer)
        return context.dropLate(record, { limit: time, keyTimer: history.lastTimer });
      if (time <= context.watermark) context.acceptLate(Fate.Late, { limit: time });
    }
    const deadlines = { due: domain === 'event' ? time : undefined, expires: time + size };
    insert(history.waiting, {
      start: time,
      entry: context.entries.keep(record, key, input, happened, deadlines),
    });
    context.timers.set(domain, time + WAIT[domain], key);
    if (history.expiry > time + size) return;
    // As in Flink the expiry that this replaces is not deleted, and counts as the last timer when it fires.
    history.expiry = time + Math.floor(1.5 * size) + 1;
    context.timers.set(domain, history.expiry, key);
  }

  onTimer(domain: TimeDomain, time: number, key: number): void {
    const history = this.histories.get(key)!;
    history.lastTimer = time;
    this.release(history, time - WAIT[domain]);
    if (time < history.expiry) return;
    this.histories.delete(key);
    this.forget(itemsOf(history.counted));
  }

  /** Only records that go by processing time outlast the drain, and they are lost. */
  onWatermark(watermark: number): void {
    if (watermark !== Infinity) return;
    for (const { waiting } of this.histories.values())
      for (const { entry } of takeBefore(waiting, Infinity))
        this.context.entries.close(entry, Closing.Abandoned);
  }

  /** Sends on the records of a time, all with the same results. */
  private release({ waiting, counted, accumulator }: History, time: number): void {
    const { context, aggregator } = this;
    const due = takeBefore(waiting, indexAfter(waiting, time));
    if (due.length === 0) return;
    const old = takeBefore(counted, indexAfter(counted, time - this.size - 1));
    for (const { entry } of old) aggregator.add(accumulator, entry.record, entry.order, -1);
    this.forget(old);
    for (const each of due) {
      aggregator.add(accumulator, each.entry.record, each.entry.order);
      insert(counted, each);
    }
    const results = aggregator.results(accumulator);
    const cause = this.domain === 'event' ? this.cause : FiredBy.Clock;
    for (const { entry } of due)
      context.fire(context.records.extend(this.shape, entry.record, results), entry, cause);
  }

  private begin(key: number): History {
    const history: History = {
      waiting: emptyList(),
      counted: emptyList(),
      accumulator: this.aggregator.empty(),
      lastTimer: -Infinity,
      expiry: -Infinity,
    };
    this.histories.set(key, history);
    return history;
  }

  private forget(records: readonly Timed[]): void {
    if (this.domain === 'processing' && records.length > 0) this.context.noteExpiry();
    for (const { entry } of records) this.context.entries.close(entry, Closing.Expired);
  }
}

export const trailingOperators: Operators<(typeof trailing)['settings']> = {
  flink: (node) => ({ create: (context) => new RangeOver(node, FiredBy.Watermark, context) }),
  spark: () => ({
    message:
      "Spark has no trailing aggregate (SQL's OVER) on a stream. A hopping window with a short slide comes closest.",
  }),
  'kafka-streams': () => ({
    message:
      'Kafka Streams has SlidingWindows for this, but Tidemark does not simulate them. They give a result for each distinct set of rows in range, where this node gives one for each row. Run it on Flink to see the latter.',
  }),
  batch: (node, job) =>
    onlyByEventTime(node, job) ?? { create: (context) => new RangeOver(node, FiredBy.EndOfBatch, context) },
};
