import {
  between,
  emptyList,
  insert,
  itemsOf,
  mapList,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import type { OperatorContext } from '../../operator/context';
import type { Codec, KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import { emitting, sparkTimeOf, type Operators, type Plan } from '../../operator/plan';
import { keyOfOwner, Timers } from '../../operator/timers';
import { delayAt, type GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { SIDES } from '../../schema/stream';
import { Closing, Fate } from '../../trace/decisions';
import { NO_KEY } from '../../trace/keys';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { reachOf, type join } from './type';

type JoinNode = GraphNode<(typeof join)['settings']>;

interface Buffered {
  start: number;
  /** As in its entry, but at hand: every timer looks at it. */
  expires: number;
  entry: Entry;
  paired: boolean;
}

/** One key's records on each side, by event time. Removed when both sides are empty. */
type Buffers = SortedList<Buffered>[];

const copyBuffers: Codec<Buffers> = (sides, { entry }) =>
  sides.map((side) => mapList(side, (each) => ({ ...each, entry: entry(each.entry) })));

/** Keeps the records of both sides, and pairs each new one with those in its reach. How long is up to the engine. */
abstract class BufferingJoin {
  protected readonly buffers: KeyedState<Buffers>;
  private readonly shape: number;

  constructor(
    protected readonly bounds: JoinNode['settings'],
    protected readonly context: OperatorContext,
  ) {
    this.buffers = context.state('buffers', copyBuffers);
    this.shape = context.shape('nests', SIDES);
  }

  protected keep(record: number, key: number, input: number, expires: number): Buffered {
    const { entries, records } = this.context;
    const start = records.time(record);
    const own = {
      start,
      expires,
      entry: entries.keep(record, key, input, start, { expires }),
      paired: false,
    };
    if (!this.buffers.has(key)) this.buffers.set(key, [emptyList(), emptyList()]);
    insert(this.buffers.get(key)![input]!, own);
    return own;
  }

  protected pair(own: Buffered): void {
    const { context } = this;
    const { key, input, record, start } = own.entry;
    for (const match of between(this.buffers.get(key)![1 - input]!, ...reachOf(this.bounds, start, input))) {
      own.paired = match.paired = true;
      const sides = input === 0 ? [record, match.entry.record] : [match.entry.record, record];
      context.emit(context.records.make(this.shape, Math.max(start, match.start), sides), NO_KEY);
    }
  }

  /** Lets go of the records of one side that expire by a time. */
  protected expire(key: number, input: number, time: number): void {
    const sides = this.buffers.get(key);
    if (!sides) return;
    const side = sides[input]!;
    let end = side.head;
    while (end < side.items.length && side.items[end]!.expires <= time) end++;
    if (end === side.head) return;
    for (const { entry, paired } of takeBefore(side, end))
      this.context.entries.close(entry, paired ? Closing.Expired : Closing.Unmatched);
    if (sides.every((each) => sizeOf(each) === 0)) this.buffers.delete(key);
  }
}

interface IntervalRules {
  /** A record's time, as it is held against the watermark. */
  timeOf(records: OperatorContext['records'], record: number): number;
  /** A record is late once the watermark is this far past its time. */
  slack: number;
}

const FLINK: IntervalRules = { timeOf: (records, record) => records.time(record), slack: 1 };
const SPARK: IntervalRules = { timeOf: sparkTimeOf, slack: 0 };

/** Flink's interval join, and Spark's join of two streams. */
class IntervalJoin extends BufferingJoin implements Operator {
  constructor(
    bounds: JoinNode['settings'],
    private readonly rules: IntervalRules,
    context: OperatorContext,
  ) {
    super(bounds, context);
  }

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const time = this.rules.timeOf(context.records, record);
    const limit = time + this.rules.slack;
    if (limit <= context.watermark) return context.dropLate(record, { limit });
    const expires = Math.max(time, reachOf(this.bounds, time, input)[1]);
    context.timers.set('event', expires, key);
    this.pair(this.keep(record, key, input, expires));
  }

  onTimer(_domain: TimeDomain, time: number, key: number): void {
    for (const input of [0, 1]) this.expire(key, input, time);
  }
}

/** Kafka Streams' join of two streams. No record is late to it: each pairs with whatever the other side still retains. */
class WindowedJoin extends BufferingJoin implements Operator {
  /** Each side's window store ages by the records of that side alone, not by the node's clock. */
  private readonly stores = [0, 1].map(() => ({ newest: -Infinity, expiries: new Timers() }));

  constructor(
    bounds: JoinNode['settings'],
    private readonly retention: number,
    context: OperatorContext,
  ) {
    super(bounds, context);
  }

  start(): void {
    for (const sides of this.buffers.values())
      for (const { entry } of sides.flatMap(itemsOf)) this.track(entry);
  }

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const time = context.records.time(record);
    if (time < context.watermark) context.acceptLate(Fate.Late, { limit: time + 1 });
    const own = this.keep(record, key, input, time + this.retention);
    this.track(own.entry);
    this.pair(own);
    this.age(input, this.stores[input]!.newest);
  }

  onWatermark(watermark: number): void {
    if (watermark === Infinity) for (const input of [0, 1]) this.age(input, Infinity);
  }

  private track({ input, start, expires, key }: Entry): void {
    const store = this.stores[input]!;
    store.newest = Math.max(store.newest, start);
    store.expiries.set(expires, key);
  }

  private age(input: number, newest: number): void {
    this.stores[input]!.expiries.fireUpTo(newest, (time, key) => this.expire(keyOfOwner(key), input, time));
  }
}

function interval({ settings }: JoinNode, rules: IntervalRules): Plan<OperatorContext> {
  return { create: (context) => new IntervalJoin(settings, rules, context) };
}

export const joinOperators: Operators<(typeof join)['settings']> = {
  flink: (node) => interval(node, FLINK),
  spark(node, { run }) {
    if (run.emit === 'updates')
      return { message: 'Spark has no update mode for a join of two streams.', remedy: emitting('final') };
    const { lower = Infinity, upper = -Infinity } = node.settings;
    // The watermark that it passes on stays just below the oldest row that it may still pair.
    return { ...interval(node, SPARK), holdsBack: Math.max(0, upper + 1, 1 - lower) };
  },
  'kafka-streams'(node) {
    const { lower, upper } = node.settings;
    if (lower === undefined || upper === undefined) {
      const setting = [lower === undefined ? 'lower' : 'upper'];
      return { message: 'Kafka Streams has no unbounded join of two streams. Give both bounds.', setting };
    }
    const retention = upper - lower + delayAt(node);
    return {
      create: (context) => new WindowedJoin(node.settings, retention, context),
      skipsNullKeysAt: [0, 1],
    };
  },
  batch: (node) => interval(node, FLINK),
};
