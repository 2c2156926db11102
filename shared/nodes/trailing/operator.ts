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
import type { Operators } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { trailing } from './type';

type TrailingNode = GraphNode<(typeof trailing)['settings']>;

/** One key's recent past. All of it goes at `expiry`. */
interface History {
  /** Records that wait for the watermark to reach their time. */
  waiting: SortedList<Entry>;
  /** Records that have left, and are in `accumulator` until they fall out of the range. */
  counted: SortedList<Entry>;
  accumulator: Accumulator;
  /** A record at or below the last timer that fired is dropped. */
  lastTimer: number;
  expiry: number;
}

/** Flink SQL's `OVER` with a range. */
class RangeOver implements Operator {
  private readonly histories: KeyedState<History>;
  private readonly aggregator: Aggregator;
  private readonly shape: number;
  private readonly size: number;

  constructor(
    { id, settings }: TrailingNode,
    private readonly cause: FiredBy,
    private readonly context: OperatorContext,
  ) {
    this.size = settings.size;
    this.aggregator = new Aggregator(settings.aggregates, context.records, id, true);
    this.shape = context.shape(
      'extends',
      settings.aggregates.map((spec) => spec.as),
    );
    this.histories = context.state('histories', (history, { entry }) => ({
      ...history,
      counted: mapList(history.counted, entry),
      waiting: mapList(history.waiting, entry),
      accumulator: this.aggregator.copy(history.accumulator),
    }));
  }

  onRecord(record: number, key: number, input: number): void {
    const { context, size } = this;
    const time = context.records.time(record);
    const history = this.histories.get(key) ?? this.begin(key);
    if (time <= history.lastTimer)
      return context.dropLate(record, { limit: time, keyTimer: history.lastTimer });
    if (time <= context.watermark) context.acceptLate(Fate.Late, { limit: time });
    insert(
      history.waiting,
      context.entries.keep(record, key, input, time, { due: time, expires: time + size }),
    );
    context.timers.set('event', time, key);
    if (history.expiry > time + size) return;
    // As in Flink the expiry that this replaces is not deleted, and counts as the last timer when it fires.
    history.expiry = time + Math.floor(1.5 * size) + 1;
    context.timers.set('event', history.expiry, key);
  }

  onTimer(_domain: TimeDomain, time: number, key: number): void {
    const { context, aggregator } = this;
    const history = this.histories.get(key)!;
    const { waiting, counted, accumulator } = history;
    if (time >= history.expiry) {
      this.histories.delete(key);
      return this.forget(itemsOf(counted));
    }
    history.lastTimer = time;
    const due = takeBefore(waiting, indexAfter(waiting, time));
    if (due.length === 0) return;
    const old = takeBefore(counted, indexAfter(counted, time - this.size - 1));
    for (const { record, order } of old) aggregator.add(accumulator, record, order, -1);
    this.forget(old);
    for (const entry of due) {
      aggregator.add(accumulator, entry.record, entry.order);
      insert(counted, entry);
    }
    const results = aggregator.results(accumulator);
    for (const entry of due)
      context.fire(context.records.extend(this.shape, entry.record, results), entry, this.cause);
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

  private forget(entries: readonly Entry[]): void {
    for (const entry of entries) this.context.entries.close(entry, Closing.Expired);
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
  batch: (node) => ({ create: (context) => new RangeOver(node, FiredBy.EndOfBatch, context) }),
};
