import { firstAtLeast } from '../steps';
import { grown } from './grow';
import { decode, encodeInto } from './text';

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
    const id = this.close(encodeInto(text, this.bytes, at));
    if (id < INTERNED) this.ids.set(text, id);
    return id;
  }

  addBytes(source: Uint8Array, start: number, end: number): number {
    const slot = this.misses < MISSES ? this.slotOf(source, start, end) : -1;
    if (slot >= 0 && this.slots[slot] !== 0) return this.hit(this.slots[slot]! - 1);
    let at = this.makeRoom(end - start);
    const { bytes } = this;
    for (let i = start; i < end; i++) bytes[at++] = source[i]!;
    const id = this.close(at);
    if (slot >= 0 && id < INTERNED) {
      this.slots[slot] = id + 1;
      if (this.size * 2 > this.slots.length) this.rehash();
    }
    return id;
  }

  get(id: number): string {
    return id < INTERNED ? (this.decoded[id] ??= this.read(id)) : this.read(id);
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
  private slotOf(source: Uint8Array, start: number, end: number): number {
    const { slots, offsets, bytes } = this;
    let hash = 0x811c9dc5 | 0;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ source[i]!, 0x01000193);
    hash ^= hash >>> 15;
    for (let probe = 0; probe < PROBES; probe++) {
      const slot = (hash + probe) & (slots.length - 1);
      const next = slots[slot]!;
      if (next === 0) return slot;
      let at = offsets[next - 1]!;
      if (offsets[next]! - at !== end - start) continue;
      let i = start;
      while (i < end && source[i] === bytes[at++]) i++;
      if (i === end) return slot;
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
    if (at + length > this.bytes.length)
      this.bytes = grown(this.bytes, Math.min((at + length) * 2, 2 ** 32 - 1));
    if (this.size + 2 > this.offsets.length) this.offsets = grown(this.offsets, this.offsets.length * 2);
    return at;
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
      const slot = this.slotOf(this.bytes, this.offsets[id]!, this.offsets[id + 1]!);
      if (slot >= 0) this.slots[slot] = id + 1;
    }
  }
}
