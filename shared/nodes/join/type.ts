import { formatDuration } from '../../base/duration';
import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import { KeyedOperator } from '../../engine/keyed-operator';
import type { Context } from '../../operator/operator';
import { duration, type Parsed } from '../../schema/settings';
import { paired } from '../../schema/stream';
import { Closing, type Kept } from '../../trace/entries';
import { NO_KEY } from '../../trace/keys';
import { defineNode } from '../../schema/node-type';

const settings = {
  lower: duration(
    'Lower bound',
    "A right record pairs from the left one's time plus this. It may be negative.",
    -Infinity,
  )
    .optional('unbounded')
    .like('-1m'),
  upper: duration('Upper bound', "A right record pairs up to the left one's time plus this.", -Infinity)
    .optional('unbounded')
    .like('1m'),
};

/** The event times on the other side that pair with a record, both ends included. */
export function reachOf(
  { lower = -Infinity, upper = Infinity }: Parsed<typeof settings>,
  time: number,
  input: number,
): [from: number, to: number] {
  return input === 0 ? [time + lower, time + upper] : [time - upper, time - lower];
}

/** One key's records on each side, by event time. Dropped when both sides are empty. */
interface Buffers {
  key: number;
  sides: [left: SortedList<Kept>, right: SortedList<Kept>];
}

/** Flink's interval join. */
class IntervalJoin extends KeyedOperator<Buffers> {
  private readonly buffers = new Map<number, Buffers>();
  private readonly shape: number;

  constructor(
    private readonly bounds: Parsed<typeof settings>,
    context: Context,
  ) {
    super(context);
    this.shape = context.run.records.shape(context.node.index, 'pair');
  }

  override onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const { records } = context.run;
    const time = records.time(record);
    if (time < context.watermark) return context.drop(record);

    let buffers = this.buffers.get(key);
    if (!buffers) this.buffers.set(key, (buffers = { key, sides: [emptyList(), emptyList()] }));
    const [from, to] = reachOf(this.bounds, time, input);
    const until = Math.max(time, to);
    const entry = context.log.entries.open(context.frame, key, time, until, record, input);
    insert(buffers.sides[input]!, { start: time, record, entry });
    this.setEventTimer(until, buffers);

    const other = buffers.sides[1 - input]!;
    for (const match of other.items.slice(indexAfter(other, from - 1), indexAfter(other, to))) {
      const [left, right] = input === 0 ? [record, match.record] : [match.record, record];
      context.emit(records.pair(this.shape, left, right, Math.max(time, match.start)), NO_KEY);
    }
  }

  protected onEventTimer(buffers: Buffers, time: number): void {
    const { entries } = this.context.log;
    for (const side of buffers.sides) {
      let index = side.head;
      while (index < side.items.length && entries.end.at(side.items[index]!.entry) <= time) index++;
      for (const { entry } of takeBefore(side, index))
        entries.close(this.context.frame, entry, Closing.Expired);
    }
    const empty = buffers.sides.every((side) => sizeOf(side) === 0);
    if (empty && this.buffers.get(buffers.key) === buffers) this.buffers.delete(buffers.key);
  }

  protected held(): Iterable<Buffers> {
    return this.buffers.values();
  }

  protected adopt(buffers: Buffers): void {
    this.buffers.set(buffers.key, buffers);
    this.reopen(buffers.sides.flatMap(itemsOf));
  }
}

export const join = defineNode({
  name: 'join',
  title: 'Join',
  group: 'Stateful',
  purpose:
    'Pairs records of two streams that share a key and happened close together, such as a click and its payment. The bounds are what lets it forget them.',
  inputs: 'sides',
  outputs: 'main and late',
  scales: true,
  settings,
  starter: { lower: 0, upper: '1m' },
  summary({ lower, upper }) {
    if (lower === undefined && upper === undefined) return 'unbounded';
    return `${lower === undefined ? '−∞' : formatDuration(lower)} to ${upper === undefined ? '∞' : formatDuration(upper)}`;
  },
  stream({ lower = -Infinity, upper = Infinity }, inputs, check) {
    check.keyedState(inputs);
    if (lower > upper)
      check.refuse('This is below the lower bound, so nothing could pair. Swap the two.', ['upper']);
    return paired(inputs);
  },
  operator: (bounds, context) => new IntervalJoin(bounds, context),
});
