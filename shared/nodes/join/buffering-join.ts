import {
  between,
  emptyList,
  insert,
  mapList,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import type { OperatorContext } from '../../operator/context';
import type { Codec, KeyedState } from '../../operator/keyed-state';
import { SIDES } from '../../schema/stream';
import { Closing } from '../../trace/decisions';
import { NO_KEY } from '../../trace/keys';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { neverPairs, reachOf, type JoinSettings } from './type';

export interface Buffered {
  /** Its time, by the node's clock. */
  start: number;
  /** As in its entry, but at hand: every timer looks at it. */
  expires: number;
  entry: Entry;
  paired: boolean;
}

/** One key's records on each side, by time. Removed when both sides are empty. */
type Buffers = SortedList<Buffered>[];

const copyBuffers: Codec<Buffers> = (sides, { entry }) =>
  sides.map((side) => mapList(side, (each) => ({ ...each, entry: entry(each.entry) })));

/** Keeps the records of both sides, and pairs each new one with those in its reach. How long is up to the engine. */
export abstract class BufferingJoin {
  protected readonly buffers: KeyedState<Buffers>;
  private readonly shape: number;

  constructor(
    protected readonly settings: JoinSettings,
    protected readonly context: OperatorContext,
  ) {
    this.buffers = context.state('buffers', copyBuffers);
    this.shape = context.shape('nests', SIDES);
  }

  /** Opens the entry of the record in hand. */
  protected admit(record: number, key: number, input: number, expires: number): Buffered {
    const { entries, records, now } = this.context;
    const time = records.time(record);
    const entry = entries.keep(record, key, input, time, { expires });
    return { start: this.settings.time === 'event' ? time : now, expires, entry, paired: false };
  }

  protected keep(own: Buffered): Buffered {
    const { key, input } = own.entry;
    if (!this.buffers.has(key)) this.buffers.set(key, [emptyList(), emptyList()]);
    insert(this.buffers.get(key)![input]!, own);
    return own;
  }

  /** The kept records that pair with one of a key, side and time. */
  protected partners(key: number, input: number, time: number): Buffered[] {
    const others = this.buffers.get(key)?.[1 - input];
    if (!others || neverPairs(this.settings, this.context.keys, key)) return [];
    return between(others, ...reachOf(this.settings, time, input));
  }

  protected pair(own: Buffered, partners = this.partners(own.entry.key, own.entry.input, own.start)): void {
    const { context } = this;
    const { input, record, start } = own.entry;
    for (const match of partners) {
      own.paired = match.paired = true;
      const sides = input === 0 ? [record, match.entry.record] : [match.entry.record, record];
      context.emit(context.records.make(this.shape, Math.max(start, match.entry.start), sides), NO_KEY);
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
    for (const each of takeBefore(side, end)) this.release(each);
    if (sides.every((each) => sizeOf(each) === 0)) this.buffers.delete(key);
  }

  /** Every record leaves by here, and will pair no more. */
  protected release({ entry, paired }: Buffered): void {
    this.context.entries.close(entry, paired ? Closing.Expired : Closing.Unmatched);
  }
}
