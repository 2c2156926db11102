import type { Span } from '../trace/decisions';
import type { Entry } from '../trace/recorder/entry-recorder';

/** Gives the entries and records that state refers to as they are called where the state is going. */
export interface References {
  entry: (entry: Entry) => Entry;
  record: (record: number) => number;
}

/**
 * Copies a value of state, passing each entry and record in it through `references`.
 * That is all that a checkpoint, a rescale and a savepoint need to know of it.
 */
export type Codec<T> = (value: T, references: References) => T;

/** One key's value, in a window if the state has those. */
export interface Cell<T> {
  key: number;
  window?: Span;
  value: T;
}

/** State as a snapshot sees it. */
export interface StoredState<T> {
  cells(): Iterable<Cell<T>>;
  put(cell: Cell<T>): void;
}

/** A value for each key. */
export class KeyedState<T> extends Map<number, T> implements StoredState<T> {
  *cells(): Iterable<Cell<T>> {
    for (const [key, value] of this) yield { key, value };
  }

  put({ key, value }: Cell<T>): void {
    this.set(key, value);
  }
}

interface Namespace<T> extends Span {
  values: Map<number, T>;
}

/** A value for each key and window. It goes by a window's end, since cumulating windows share a start. */
export class WindowState<T> implements StoredState<T> {
  private readonly byEnd = new Map<number, Namespace<T>[]>();
  /** Neighbouring records mostly fall in the same window. */
  private recent: Namespace<T> | undefined = undefined;

  get(key: number, window: Span): T | undefined {
    return this.find(window)?.values.get(key);
  }

  set(key: number, { start, end }: Span, value: T): void {
    let namespace = this.find({ start, end });
    if (!namespace) {
      namespace = { start, end, values: new Map() };
      this.byEnd.set(end, [...(this.byEnd.get(end) ?? []), namespace]);
    }
    namespace.values.set(key, value);
  }

  delete(key: number, window: Span): void {
    const namespace = this.find(window);
    if (!namespace?.values.delete(key) || namespace.values.size > 0) return;
    const others = this.byEnd.get(window.end)!.filter((each) => each !== namespace);
    if (others.length > 0) this.byEnd.set(window.end, others);
    else this.byEnd.delete(window.end);
    this.recent = undefined;
  }

  *cells(): Iterable<Cell<T>> {
    for (const { start, end, values } of [...this.byEnd.values()].flat()) {
      const window = { start, end };
      for (const [key, value] of values) yield { key, window, value };
    }
  }

  put({ key, window, value }: Cell<T>): void {
    this.set(key, window!, value);
  }

  private find({ start, end }: Span): Namespace<T> | undefined {
    const { recent } = this;
    if (recent !== undefined && recent.start === start && recent.end === end) return recent;
    return (this.recent = this.byEnd.get(end)?.find((each) => each.start === start));
  }
}
