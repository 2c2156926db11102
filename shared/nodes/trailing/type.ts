import { formatDuration } from '../../base/duration';
import { emptyList, indexAfter, insert, itemsOf, takeBefore, type SortedList } from '../../base/sorted-list';
import { KeyedOperator } from '../../engine/keyed-operator';
import type { Context } from '../../operator/operator';
import { duration, type Parsed } from '../../schema/settings';
import { withFields } from '../../schema/stream';
import { Closing, type Kept } from '../../trace/entries';
import { FrameKind } from '../../trace/frames';
import { Fate } from '../../trace/node-log';
import { aggregates, Aggregator, describeAggregates, type Accumulator } from '../../operator/aggregator';
import { defineNode } from '../../schema/node-type';

const trailingSettings = {
  size: duration('Size', "How far back from each record's own time the aggregates reach.").like('1m'),
  aggregates,
};

/** One key's recent past. All of it goes at `expiry`. */
interface History {
  key: number;
  /** Records that wait for the watermark to reach their time. */
  waiting: SortedList<Kept>;
  /** Records that have left, and are in `accumulator` until they fall out of the range. */
  counted: SortedList<Kept>;
  accumulator: Accumulator;
  /** A record at or below the last timer that fired is dropped. */
  lastTimer: number;
  expiry: number;
}

/** Flink SQL's `OVER` with a range. */
class RangeOver extends KeyedOperator<History> {
  private readonly histories = new Map<number, History>();
  private readonly aggregator: Aggregator;
  private readonly shape: number;
  private readonly size: number;

  constructor(settings: Parsed<typeof trailingSettings>, context: Context) {
    super(context);
    const { node, run } = context;
    this.size = settings.size;
    this.aggregator = new Aggregator(settings.aggregates, run.records, node.id, true);
    this.shape = run.records.shape(
      node.index,
      settings.aggregates.map((spec) => spec.as),
    );
  }

  override onRecord(record: number, key: number): void {
    const { context, size } = this;
    const time = context.run.records.time(record);
    const history = this.histories.get(key) ?? this.begin(key);
    if (time <= history.lastTimer) return context.drop(record);
    if (time <= context.watermark) context.log.judge(Fate.Late);
    const entry = context.log.entries.open(context.frame, key, time, time + size, record);
    insert(history.waiting, { start: time, record, entry });
    this.setEventTimer(time, history);
    if (history.expiry <= time + size)
      this.setEventTimer((history.expiry = time + Math.floor(1.5 * size) + 1), history);
  }

  protected onEventTimer(history: History, time: number): void {
    const { context, aggregator } = this;
    const { waiting, counted, accumulator } = history;
    if (time >= history.expiry) {
      this.histories.delete(history.key);
      return this.forget(takeBefore(counted, counted.items.length));
    }
    history.lastTimer = time;
    const due = takeBefore(waiting, indexAfter(waiting, time));
    if (due.length === 0) return;
    const old = takeBefore(counted, indexAfter(counted, time - this.size - 1));
    for (const { record, entry } of old) aggregator.add(accumulator, record, entry, -1);
    this.forget(old);
    for (const kept of due) {
      aggregator.add(accumulator, kept.record, kept.entry);
      insert(counted, kept);
    }
    const results = aggregator.results(accumulator);
    for (const { record } of due) {
      const result = context.run.records.extend(this.shape, record, results);
      context.beginFrame(FrameKind.Result, result);
      context.emit(result, history.key);
    }
  }

  protected held(): Iterable<History> {
    return this.histories.values();
  }

  protected adopt(history: History): void {
    this.histories.set(history.key, history);
    this.reopen([...itemsOf(history.counted), ...itemsOf(history.waiting)]);
  }

  private begin(key: number): History {
    const history: History = {
      key,
      waiting: emptyList(),
      counted: emptyList(),
      accumulator: this.aggregator.empty(),
      lastTimer: -Infinity,
      expiry: -Infinity,
    };
    this.histories.set(key, history);
    return history;
  }

  private forget(records: readonly Kept[]): void {
    for (const { entry } of records)
      this.context.log.entries.close(this.context.frame, entry, Closing.Expired);
  }
}

export const trailing = defineNode({
  name: 'trailing',
  title: 'Trailing',
  group: 'Stateful',
  purpose:
    "Adds to each record the aggregates of its key's recent past. It says “three within any minute”, which a tumbling minute misses when they straddle its edge.",
  inputs: 'one',
  outputs: 'main and late',
  scales: true,
  settings: trailingSettings,
  starter: { size: '1m', aggregates: [{ fn: 'count', as: 'n' }] },
  summary: (settings) => `last ${formatDuration(settings.size)} · ${describeAggregates(settings.aggregates)}`,
  stream(settings, inputs, check) {
    check.keyedState(inputs);
    check.aggregates(inputs[0]!, settings.aggregates);
    return {
      ...withFields(
        inputs[0]!,
        settings.aggregates.map((spec) => spec.as),
      ),
      computed: true,
    };
  },
  operator: (settings, context) => new RangeOver(settings, context),
});
