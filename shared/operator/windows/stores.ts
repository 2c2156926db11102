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
import type { Overlap } from './overlap';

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

const PAGE = 16;
const BLANK = Array.from({ length: PAGE }, () => undefined);

/** Some of a key's windows that follow one another. */
interface Page<Held> {
  windows: (Window<Held> | undefined)[];
  count: number;
}

/** Windows of which a row falls in many, so that it pays to look them up by the page. */
export class PagedStore<Held> implements WindowStore<Held> {
  private readonly pages: WindowState<Page<Held>>;
  private recent: Page<Held> | undefined;
  private recentKey = NaN;
  /** The numbers of that page's windows. */
  private readonly numbers = { start: NaN, end: NaN };

  constructor(
    context: OperatorContext,
    codec: Codec<Window<Held>>,
    private readonly overlap: Overlap,
  ) {
    this.pages = context.windowState('windows', ({ windows, count }, references) => ({
      windows: windows.map((window) => window && codec(window, references)),
      count,
    }));
  }

  find(key: number, bounds: Span): Window<Held> | undefined {
    const place = this.turnTo(key, bounds);
    return this.recent?.windows[place];
  }

  touching(): readonly Window<Held>[] {
    return NONE;
  }

  add(window: Window<Held>): void {
    const place = this.turnTo(window.entry.key, window);
    if (!this.recent) {
      this.recent = { windows: BLANK.slice(), count: 0 };
      this.pages.set(this.recentKey, this.numbers, this.recent);
    }
    this.recent.windows[place] = window;
    this.recent.count++;
  }

  remove(window: Window<Held>): void {
    const place = this.turnTo(window.entry.key, window);
    this.recent!.windows[place] = undefined;
    if (--this.recent!.count > 0) return;
    this.pages.delete(this.recentKey, this.numbers);
    this.recent = undefined;
  }

  all(): Window<Held>[] {
    return [...this.pages.cells()].flatMap(({ value }) =>
      value.windows.filter((window) => window !== undefined),
    );
  }

  /** Gives the window's place in its page. */
  private turnTo(key: number, bounds: Span): number {
    const number = this.overlap.numberOf(bounds);
    const start = Math.floor(number / PAGE) * PAGE;
    if (key !== this.recentKey || start !== this.numbers.start) {
      this.recentKey = key;
      this.numbers.start = start;
      this.numbers.end = start + PAGE;
      this.recent = this.pages.get(key, this.numbers);
    }
    return number - start;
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
