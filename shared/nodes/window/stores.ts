import {
  emptyList,
  indexAfter,
  insert,
  itemsOf,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import { NO_KEY } from '../../trace/keys';
import type { Span } from './assigners';

export interface KeyedSpan extends Span {
  readonly key: number;
}

/** Where an operator finds its windows. */
export interface WindowStore<Window extends KeyedSpan> {
  add(window: Window): void;
  remove(window: Window): void;
  all(): Iterable<Window>;
}

/** Windows whose bounds are the same for every key. */
export class AlignedStore<Window extends KeyedSpan> implements WindowStore<Window> {
  private readonly byStart = new Map<number, Map<number, Window>>();
  /** By key, the window that it opened last, which most of its rows fall in. */
  private readonly newest: (Window | undefined)[] = [];

  find(key: number, start: number): Window | undefined {
    const newest = this.newest[key - NO_KEY];
    return newest !== undefined && newest.start === start ? newest : this.byStart.get(start)?.get(key);
  }

  add(window: Window): void {
    while (this.newest.length <= window.key - NO_KEY) this.newest.push(undefined);
    this.newest[window.key - NO_KEY] = window;
    const windows = this.byStart.get(window.start);
    if (windows) return void windows.set(window.key, window);
    this.byStart.set(window.start, new Map([[window.key, window]]));
  }

  remove({ key, start }: Window): void {
    const windows = this.byStart.get(start)!;
    windows.delete(key);
    if (this.newest[key - NO_KEY]?.start === start) this.newest[key - NO_KEY] = undefined;
    if (windows.size === 0) this.byStart.delete(start);
  }

  *all(): Iterable<Window> {
    for (const windows of this.byStart.values()) yield* windows.values();
  }
}

/** Each key's sessions, which never overlap or touch. */
export class SessionStore<Window extends KeyedSpan> implements WindowStore<Window> {
  private readonly byKey = new Map<number, SortedList<Window>>();

  /** The sessions that overlap or touch a span, earliest first. */
  touching(key: number, { start, end }: Span): Window[] {
    const sessions = this.byKey.get(key);
    if (!sessions) return [];
    const to = indexAfter(sessions, end);
    let from = to;
    while (from > sessions.head && sessions.items[from - 1]!.end >= start) from--;
    return sessions.items.slice(from, to);
  }

  add(window: Window): void {
    let sessions = this.byKey.get(window.key);
    if (!sessions) this.byKey.set(window.key, (sessions = emptyList()));
    insert(sessions, window);
  }

  remove({ key, start }: Window): void {
    const sessions = this.byKey.get(key)!;
    if (sizeOf(sessions) === 1) return void this.byKey.delete(key);
    const index = indexAfter(sessions, start) - 1;
    if (index === sessions.head) takeBefore(sessions, index + 1);
    else sessions.items.splice(index, 1);
  }

  *all(): Iterable<Window> {
    for (const sessions of this.byKey.values()) yield* itemsOf(sessions);
  }
}
