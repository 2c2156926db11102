import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import { TemporalJoin } from '../../nodes/enrich/type';
import { reachOf } from '../../nodes/join/type';
import { Closing, type Kept } from '../../trace/entries';
import { NO_KEY } from '../../trace/keys';
import { Fate } from '../../trace/node-log';
import { Operator, type Context } from '../../operator/operator';
import { Timers } from '../../operator/timers';
import { graceOf } from './grace';

/** A stream-table join on a versioned store whose history is long enough for any record. */
export class VersionedJoin extends TemporalJoin {
  protected override discardOld(): void {}
}

/** One side's window store. It ages by the records of that side alone. */
interface Store {
  newest: number;
  byKey: Map<number, SortedList<Kept>>;
}

/** A stream-stream join. No record is late to it: each pairs with whatever the other side still retains. */
export class WindowedJoin extends Operator {
  private stores: Store[] = [0, 1].map(() => ({ newest: -Infinity, byKey: new Map() }));
  /** For each side, the keys that have a record at each event time. */
  private readonly ages = [new Timers<number>(), new Timers<number>()];
  private readonly retention: number;
  private readonly shape: number;

  constructor(
    private readonly bounds: { lower: number; upper: number },
    context: Context,
  ) {
    super(context);
    this.retention = bounds.upper - bounds.lower + graceOf(context.node);
    this.shape = context.run.records.shape(context.node.index, 'pair');
  }

  override onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const { records } = context.run;
    const time = records.time(record);
    const store = this.stores[input]!;
    store.newest = Math.max(store.newest, time);
    if (time < context.watermark) context.log.judge(Fate.Late);
    const entry = context.log.entries.open(context.frame, key, time, time + this.retention, record, input);
    if (!store.byKey.has(key)) store.byKey.set(key, emptyList());
    insert(store.byKey.get(key)!, { start: time, record, entry });
    this.ages[input]!.set(time, key);
    this.expire(input, store.newest - this.retention);

    const other = this.stores[1 - input]!.byKey.get(key);
    const [from, to] = reachOf(this.bounds, time, input);
    for (const match of other?.items.slice(indexAfter(other, from - 1), indexAfter(other, to)) ?? []) {
      const sides = input === 0 ? ([record, match.record] as const) : ([match.record, record] as const);
      context.emit(records.pair(this.shape, ...sides, Math.max(time, match.start)), NO_KEY);
    }
  }

  override onWatermark(watermark: number): void {
    if (watermark === Infinity) for (const input of [0, 1]) this.expire(input, Infinity);
  }

  override snapshot(): Store[] {
    return structuredClone(this.stores);
  }

  override restore([saved]: readonly unknown[]): void {
    const { log, frame } = this.context;
    this.stores = structuredClone(saved as Store[]);
    for (const [input, { byKey }] of this.stores.entries()) {
      for (const [key, list] of byKey) {
        for (const kept of itemsOf(list)) {
          kept.entry = log.entries.reopen(frame, kept.entry);
          this.ages[input]!.set(kept.start, key);
        }
      }
    }
  }

  private expire(input: number, upTo: number): void {
    const { log, frame } = this.context;
    const { byKey } = this.stores[input]!;
    this.ages[input]!.fireUpTo(upTo, (key, time) => {
      const list = byKey.get(key);
      if (!list) return;
      for (const { entry } of takeBefore(list, indexAfter(list, time)))
        log.entries.close(frame, entry, Closing.Expired);
      if (sizeOf(list) === 0) byKey.delete(key);
    });
  }
}
