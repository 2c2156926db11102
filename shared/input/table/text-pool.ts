import type { BytesParser } from '../events';
import { firstAtLeast } from '../steps';
import { grown } from './grow';
import { decode, encodeInto, SLACK, viewOf } from './text';

/** A column with more distinct texts than this is ids or times, which are not worth looking up. */
export const INTERNED = 65_536;
/** Gives up on a crowded run of slots, so that no choice of texts makes reading slow. */
const PROBES = 32;
/** Once it is full, a pool stops looking texts up after this many new ones in a row. */
const MISSES = 1000;
/** In bytes. */
const SEARCHED = 2 ** 24;

export interface SharedTexts {
  size: number;
  bytes: Uint8Array;
  offsets: Uint32Array;
}

/** A column's texts, kept as bytes outside the JavaScript heap. A repeated text is stored and decoded once. */
export class TextPool {
  size = 0;
  private misses = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private view = viewOf(this.bytes);
  /** Text `i` runs from `offsets[i]` to `offsets[i + 1]`. */
  private offsets: Uint32Array = new Uint32Array(2);
  /** An open hash table of `id + 1`. */
  private slots = new Uint32Array(8);
  private decoded: (string | undefined)[] = [];
  private readonly ids = new Map<string, number>();

  /** For reading only. */
  static from(shared: SharedTexts): TextPool {
    const pool: TextPool = Object.assign(new TextPool(), shared);
    pool.decoded = Array.from({ length: Math.min(shared.size, INTERNED) });
    return pool;
  }

  share(): SharedTexts {
    return { size: this.size, bytes: this.bytes, offsets: this.offsets };
  }

  add(text: string): number {
    const known = this.misses < MISSES ? this.ids.get(text) : undefined;
    if (known !== undefined) return this.hit(known);
    // A UTF-16 unit takes at most three bytes.
    const at = this.makeRoom(text.length * 3);
    const id = this.addBytes(this.view, at, encodeInto(text, this.bytes, at));
    if (id < INTERNED) this.ids.set(text, id);
    return id;
  }

  /** `source` must have `SLACK`. */
  addBytes(source: DataView, start: number, end: number): number {
    const slot = this.misses < MISSES ? this.slotOf(source, start, end) : -1;
    if (slot >= 0 && this.slots[slot] !== 0) return this.hit(this.slots[slot]! - 1);
    const length = end - start;
    const at = this.makeRoom(length);
    const { view } = this;
    for (let i = 0; i < length; i += 4) view.setInt32(at + i, source.getInt32(start + i, true), true);
    const id = this.close(at + length);
    if (slot >= 0 && id < INTERNED) {
      this.slots[slot] = id + 1;
      if (this.size * 2 > this.slots.length) this.rehash();
    }
    return id;
  }

  /** Makes room for so many times its texts, if each row seems to bring a new one. Room that is not used costs no memory. */
  reserve(times: number): void {
    if (this.misses < MISSES) return;
    const [bytes, size] = [this.offsets[this.size]! * times, this.size * times];
    if (bytes > this.bytes.length) this.growBytes(bytes * 1.5);
    if (size > this.offsets.length) this.offsets = grown(this.offsets, Math.ceil(size * 1.5));
  }

  get(id: number): string {
    return id < INTERNED ? (this.decoded[id] ??= this.read(id)) : this.read(id);
  }

  /** What `parse` makes of a text's bytes. */
  parsed(id: number, parse: BytesParser): number {
    return parse(this.bytes, this.offsets[id]!, this.offsets[id + 1]!);
  }

  /** The texts that match a pattern, among the first. Those after them are ids or times. */
  matching(pattern: RegExp): number[] {
    const size = firstAtLeast(this.offsets.subarray(0, Math.min(this.size, INTERNED)), SEARCHED);
    if (!pattern.test(decode(this.bytes, 0, this.offsets[size]))) return [];
    return Array.from({ length: size }, (_, id) => id).filter((id) => pattern.test(this.get(id)));
  }

  private read(id: number): string {
    return decode(this.bytes, this.offsets[id], this.offsets[id + 1]);
  }

  /** The slot that holds these bytes, else the free one for them, else -1. */
  private slotOf(source: DataView, start: number, end: number): number {
    const { slots, offsets, view } = this;
    const hash = hashOf(source, start, end);
    for (let probe = 0; probe < PROBES; probe++) {
      const slot = (hash + probe) & (slots.length - 1);
      const next = slots[slot]!;
      if (next === 0) return slot;
      const at = offsets[next - 1]!;
      if (offsets[next]! - at !== end - start) continue;
      if (areEqual(source, start, view, at, end - start)) return slot;
    }
    return -1;
  }

  private hit(id: number): number {
    this.misses = 0;
    return id;
  }

  /** Gives the place for the next text. */
  private makeRoom(length: number): number {
    const at = this.offsets[this.size]!;
    if (at + length + SLACK > this.bytes.length) this.growBytes((at + length) * 2 + SLACK);
    if (this.size + 2 > this.offsets.length) this.offsets = grown(this.offsets, this.offsets.length * 2);
    return at;
  }

  private growBytes(length: number): void {
    this.bytes = grown(this.bytes, Math.min(Math.ceil(length), 2 ** 32 - 1));
    this.view = viewOf(this.bytes);
  }

  /** Ends the next text at `end`, and gives its id. */
  private close(end: number): number {
    this.offsets[this.size + 1] = end;
    if (this.size < INTERNED) this.decoded.push(undefined);
    else this.misses++;
    return this.size++;
  }

  private rehash(): void {
    this.slots = new Uint32Array(this.slots.length * 4);
    for (let id = 0; id < this.size; id++) {
      const slot = this.slotOf(this.view, this.offsets[id]!, this.offsets[id + 1]!);
      if (slot >= 0) this.slots[slot] = id + 1;
    }
  }
}

/** Four bytes, or as many as are `left`. */
function wordAt(view: DataView, at: number, left: number): number {
  return view.getInt32(at, true) << ((4 - Math.min(left, 4)) * 8);
}

function hashOf(source: DataView, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at += 4) {
    hash = Math.imul(hash ^ wordAt(source, at, end - at), 0x9e3779b1);
    hash ^= hash >>> 16;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

function areEqual(
  one: DataView,
  start: number,
  other: DataView,
  otherStart: number,
  length: number,
): boolean {
  for (let i = 0; i < length; i += 4)
    if (wordAt(one, start + i, length - i) !== wordAt(other, otherStart + i, length - i)) return false;
  return true;
}
