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
import type { Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { Codec, KeyedState, WindowState } from '../../operator/keyed-state';
import type { Span } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';

/** One key's window, from its first record until it is removed or merged away. */
export interface Window {
  start: number;
  entry: Entry;
  /** Emptied after each pane when discarding. */
  accumulator: Accumulator;
  trigger: object;
  /** The index of its next pane. */
  panes: number;
  /** When retracting: the panes that its next one replaces. */
  shown?: number[];
  /** For an engine that stamps a pane with its newest record's time, rather than the window's last millisecond. */
  newest?: number;
}

/** Where an operator finds its windows. */
export interface WindowStore {
  /** The window with exactly these bounds. */
  find(key: number, bounds: Span): Window | undefined;
  /** The windows that a new one with these bounds would merge with, earliest first. */
  touching(key: number, bounds: Span): readonly Window[];
  add(window: Window): void;
  remove(window: Window): void;
  all(): Window[];
}

const NONE: readonly Window[] = [];

/** Windows whose bounds are the same for every key. */
export class AlignedStore implements WindowStore {
  private readonly windows: WindowState<Window>;

  constructor(context: OperatorContext, codec: Codec<Window>) {
    this.windows = context.windowState('windows', codec);
  }

  find(key: number, bounds: Span): Window | undefined {
    return this.windows.get(key, bounds);
  }

  touching(): readonly Window[] {
    return NONE;
  }

  add(window: Window): void {
    this.windows.set(window.entry.key, window.entry, window);
  }

  remove({ entry }: Window): void {
    this.windows.delete(entry.key, entry);
  }

  all(): Window[] {
    return Array.from(this.windows.cells(), ({ value }) => value);
  }
}

/** Each key's sessions, which never overlap or touch. */
export class SessionStore implements WindowStore {
  private readonly sessions: KeyedState<SortedList<Window>>;

  constructor(context: OperatorContext, codec: Codec<Window>) {
    this.sessions = context.state('sessions', (own, references) =>
      mapList(own, (each) => codec(each, references)),
    );
  }

  find(key: number, { start, end }: Span): Window | undefined {
    const own = this.sessions.get(key);
    const session = own && latestAt(own, start);
    return session?.start === start && session.entry.end === end ? session : undefined;
  }

  touching(key: number, { start, end }: Span): readonly Window[] {
    const own = this.sessions.get(key);
    if (!own) return NONE;
    const to = indexAfter(own, end);
    let from = to;
    while (from > own.head && own.items[from - 1]!.entry.end >= start) from--;
    return own.items.slice(from, to);
  }

  add(window: Window): void {
    const { key } = window.entry;
    if (!this.sessions.has(key)) this.sessions.set(key, emptyList());
    insert(this.sessions.get(key)!, window);
  }

  remove({ start, entry: { key } }: Window): void {
    const own = this.sessions.get(key)!;
    if (sizeOf(own) === 1) return void this.sessions.delete(key);
    const index = indexAfter(own, start) - 1;
    if (index === own.head) takeBefore(own, index + 1);
    else own.items.splice(index, 1);
  }

  all(): Window[] {
    return [...this.sessions.values()].flatMap(itemsOf);
  }
}
