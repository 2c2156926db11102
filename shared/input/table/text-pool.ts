import { grown } from './grow';
import { decode, encode } from './text';

/** A column with more distinct texts than this is ids or times, which are not worth looking up. */
const INTERNED = 65_536;
/** Gives up on a crowded run of slots, so that no choice of texts makes reading slow. */
const PROBES = 32;

/** A column's texts, kept as bytes outside the JavaScript heap. A repeated text is stored and decoded once. */
export class TextPool {
  size = 0;
  private bytes = new Uint8Array(0);
  /** Text `i` runs from `offsets[i]` to `offsets[i + 1]`. */
  private offsets = new Uint32Array(2);
  /** An open hash table of `id + 1`. */
  private slots = new Uint32Array(8);
  private readonly decoded: (string | undefined)[] = [];
  private readonly ids = new Map<string, number>();

  add(text: string): number {
    let id = this.ids.get(text);
    if (id === undefined) {
      const bytes = encode(text);
      id = this.append(bytes, 0, bytes.length);
      if (id < INTERNED) this.ids.set(text, id);
    }
    return id;
  }

  addBytes(source: Uint8Array, start: number, end: number): number {
    const slot = this.slotOf(source, start, end);
    if (slot >= 0 && this.slots[slot] !== 0) return this.slots[slot]! - 1;
    const id = this.append(source, start, end);
    if (slot >= 0 && id < INTERNED) {
      this.slots[slot] = id + 1;
      if (this.size * 2 > this.slots.length) this.rehash();
    }
    return id;
  }

  get(id: number): string {
    return id < INTERNED ? (this.decoded[id] ??= this.read(id)) : this.read(id);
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

  private append(source: Uint8Array, start: number, end: number): number {
    let at = this.offsets[this.size]!;
    const needed = at + end - start;
    if (needed > this.bytes.length) this.bytes = grown(this.bytes, Math.min(needed * 2, 2 ** 32 - 1));
    if (this.size + 2 > this.offsets.length) this.offsets = grown(this.offsets, this.offsets.length * 2);
    const { bytes } = this;
    for (let i = start; i < end; i++) bytes[at++] = source[i]!;
    this.offsets[this.size + 1] = at;
    if (this.size < INTERNED) this.decoded.push(undefined);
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
