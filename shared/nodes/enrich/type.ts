import { emptyList, indexAfter, insert, itemsOf, takeBefore, type SortedList } from '../../base/sorted-list';
import { KeyedOperator } from '../../engine/keyed-operator';
import type { Context } from '../../operator/operator';
import { choice, type Parsed } from '../../schema/settings';
import { paired } from '../../schema/stream';
import { Closing, type Kept } from '../../trace/entries';
import { FrameKind } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import { Fate } from '../../trace/node-log';
import { NO_RECORD } from '../../trace/records';
import { defineNode } from '../../schema/node-type';

const enrichSettings = {
  unmatched: choice('Without a version', 'What becomes of a left record whose key has no version yet.', {
    keep: 'Keep, with null',
    drop: 'Drop',
  }).or('keep'),
  time: choice(
    'Time',
    'Wait for the version that held at the event time, or take the one that arrived last.',
    {
      event: 'Event time',
      processing: 'Processing time',
    },
  ).or('event'),
};

interface Table {
  key: number;
  /** Right records. All but the latest at or below the watermark are discarded when the timer fires. */
  versions: SortedList<Kept>;
  /** Left records that wait for the watermark. */
  waiting: SortedList<Kept>;
  /** The key's one timer; infinity with none. */
  timer: number;
}

/** Flink SQL's temporal join. */
export class TemporalJoin extends KeyedOperator<Table> {
  private readonly tables = new Map<number, Table>();
  private readonly shape: number;

  constructor(
    private readonly settings: Parsed<typeof enrichSettings>,
    context: Context,
  ) {
    super(context);
    this.shape = context.run.records.shape(context.node.index, 'pair');
  }

  override onRecord(record: number, key: number, input: number): void {
    const { log, frame, run, watermark } = this.context;
    const byEventTime = this.settings.time === 'event';
    let table = this.tables.get(key);
    if (!byEventTime && input === 0) {
      const pair = this.pair(record, table?.versions.items.at(-1));
      return pair === NO_RECORD ? log.judge(Fate.Filtered) : this.context.emit(pair, NO_KEY);
    }
    if (!table)
      this.tables.set(key, (table = { key, versions: emptyList(), waiting: emptyList(), timer: Infinity }));

    const time = run.records.time(record);
    const entry = log.entries.open(frame, key, time, input === 0 ? time : Infinity, record, input);
    if (input === 0) insert(table.waiting, { start: time, record, entry });
    // By processing time, every version replaces the one before.
    else this.addVersion(table.versions, { start: byEventTime ? time : 0, record, entry });
    if (!byEventTime) return;
    if (time <= watermark) log.judge(Fate.Late);
    if (time < table.timer) this.setEventTimer((table.timer = time), table);
  }

  protected onEventTimer(table: Table, time: number): void {
    if (time !== table.timer) return;
    const { context } = this;
    const { entries } = context.log;
    const { versions, waiting } = table;
    const due = takeBefore(waiting, indexAfter(waiting, context.watermark));
    for (const left of due.sort((a, b) => a.entry - b.entry)) {
      const index = indexAfter(versions, left.start) - 1;
      const pair = this.pair(left.record, index >= versions.head ? versions.items[index] : undefined);
      if (pair !== NO_RECORD) context.beginFrame(FrameKind.Result, pair);
      entries.close(context.frame, left.entry, pair === NO_RECORD ? Closing.Expired : Closing.Emitted);
      if (pair !== NO_RECORD) context.emit(pair, NO_KEY);
    }
    this.discardOld(versions);
    table.timer = waiting.items[waiting.head]?.start ?? Infinity;
    if (table.timer !== Infinity) this.setEventTimer(table.timer, table);
    else if (versions.items.length === 0) this.tables.delete(table.key);
  }

  protected discardOld(versions: SortedList<Kept>): void {
    const { log, frame, watermark } = this.context;
    const current = Math.max(versions.head, indexAfter(versions, watermark) - 1);
    for (const { entry } of takeBefore(versions, current)) log.entries.close(frame, entry, Closing.Expired);
  }

  protected held(): Iterable<Table> {
    return this.tables.values();
  }

  protected adopt(table: Table): void {
    this.tables.set(table.key, table);
    this.reopen([...itemsOf(table.versions), ...itemsOf(table.waiting)]);
  }

  private addVersion(versions: SortedList<Kept>, version: Kept): void {
    const index = indexAfter(versions, version.start) - 1;
    const same = index >= versions.head ? versions.items[index] : undefined;
    if (same?.start !== version.start) return insert(versions, version);
    this.context.log.entries.close(this.context.frame, same.entry, Closing.Merged, version.entry);
    versions.items[index] = version;
  }

  private pair(left: number, version: Kept | undefined): number {
    const { records } = this.context.run;
    if (!version && this.settings.unmatched === 'drop') return NO_RECORD;
    return records.pair(this.shape, left, version?.record ?? NO_RECORD, records.time(left));
  }
}

export const enrich = defineNode({
  name: 'enrich',
  title: 'Enrich',
  group: 'Stateful',
  purpose:
    'Looks each left record up in a table that changes, such as an order in the prices, and takes the version that held when it happened. It waits for both watermarks, so a quiet table stalls it.',
  inputs: 'sides',
  outputs: 'main',
  scales: true,
  settings: enrichSettings,
  starter: {},
  summary: ({ time }) => (time === 'event' ? 'version at event time' : 'latest version'),
  stream({ time }, inputs, check) {
    check.keyedState(inputs, time === 'event');
    return paired(inputs);
  },
  operator: (settings, context) => new TemporalJoin(settings, context),
});
