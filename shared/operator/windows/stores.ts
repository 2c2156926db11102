import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  latestAt,
  mapList,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import type { OperatorContext } from '../context';
import type { Codec, KeyedState, WindowState } from '../keyed-state';
import type { Span } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';

/** One key's window, from its first record until it is removed or merged away. Its bounds are on the clock that cut it. */
export interface Window<Held = unknown> extends Span {
  entry: Entry;
  /** What it has made of its records. */
  held: Held;
  trigger: object;
  /** The index of its next pane. */
  panes: number;
  /** When retracting: the panes that its next one replaces. */
  shown?: number[];
  /** For an engine that stamps a pane with its newest record's time, rather than the window's last millisecond. */
  newest?: number;
}

/** Where an operator finds its windows. */
export interface WindowStore<Held> {
  /** The window with exactly these bounds. */
  find(key: number, bounds: Span): Window<Held> | undefined;
  /** The windows that a new one with these bounds would merge with, earliest first. */
  touching(key: number, bounds: Span): readonly Window<Held>[];
  add(window: Window<Held>): void;
  remove(window: Window<Held>): void;
  all(): Window<Held>[];
}

const NONE: readonly never[] = [];

/** Windows whose bounds are the same for every key. */
export class AlignedStore<Held> implements WindowStore<Held> {
  private readonly windows: WindowState<Window<Held>>;

  constructor(context: OperatorContext, codec: Codec<Window<Held>>) {
    this.windows = context.windowState('windows', codec);
  }

  find(key: number, bounds: Span): Window<Held> | undefined {
    return this.windows.get(key, bounds);
  }

  touching(): readonly Window<Held>[] {
    return NONE;
  }

  add(window: Window<Held>): void {
    this.windows.set(window.entry.key, window, window);
  }

  remove(window: Window<Held>): void {
    this.windows.delete(window.entry.key, window);
  }

  all(): Window<Held>[] {
    return Array.from(this.windows.cells(), ({ value }) => value);
  }
}

/** Each key's sessions, which never overlap or touch. */
export class SessionStore<Held> implements WindowStore<Held> {
  private readonly sessions: KeyedState<SortedList<Window<Held>>>;

  constructor(context: OperatorContext, codec: Codec<Window<Held>>) {
    this.sessions = context.state('sessions', (own, references) =>
      mapList(own, (each) => codec(each, references)),
    );
  }

  find(key: number, { start, end }: Span): Window<Held> | undefined {
    const own = this.sessions.get(key);
    const session = own && latestAt(own, start);
    return session?.start === start && session.end === end ? session : undefined;
  }

  touching(key: number, { start, end }: Span): readonly Window<Held>[] {
    const own = this.sessions.get(key);
    if (!own) return NONE;
    const to = indexAfter(own, end);
    let from = to;
    while (from > own.head && own.items[from - 1]!.end >= start) from--;
    return own.items.slice(from, to);
  }

  add(window: Window<Held>): void {
    const { key } = window.entry;
    if (!this.sessions.has(key)) this.sessions.set(key, emptyList());
    insert(this.sessions.get(key)!, window);
  }

  remove({ start, entry: { key } }: Window<Held>): void {
    const own = this.sessions.get(key)!;
    if (sizeOf(own) === 1) return void this.sessions.delete(key);
    const index = indexAfter(own, start) - 1;
    if (index === own.head) takeBefore(own, index + 1);
    else own.items.splice(index, 1);
  }

  all(): Window<Held>[] {
    return [...this.sessions.values()].flatMap(itemsOf);
  }
}
