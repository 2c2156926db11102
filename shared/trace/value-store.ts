import type { Value } from '../base/values';

const CHUNK_BITS = 16;
const CHUNK = 2 ** CHUNK_BITS;
/** So many chunks are left as they are, so that only a run which needs the room pays for it. */
const UNSHARED = 64;
/** About what a slot of a list and the value in it take. */
const BYTES_PER_VALUE = 16;

/** A list that began with numbers would change its kind, and V8 would compile all that fills it again. */
const emptyChunk = (): Value[] => [null].slice(1);

/** The fields of the records that nodes make. Past some millions, a value that repeats within a chunk is kept once. */
export class ValueStore {
  length = 0;
  private newest = emptyChunk();
  private chunks: Value[][] = [this.newest];
  /** For a chunk that holds each value once: by place, which. */
  private choices: (Uint16Array | undefined)[] = [undefined];
  private savedBytes = 0;

  get bytes(): number {
    return this.length * BYTES_PER_VALUE - this.savedBytes;
  }

  /** Becomes a copy of another. Only the newest chunk ever changes. */
  copy(other: ValueStore): void {
    this.newest = [...other.newest];
    this.chunks = [...other.chunks.slice(0, -1), this.newest];
    [this.choices, this.length, this.savedBytes] = [[...other.choices], other.length, other.savedBytes];
  }

  push(value: Value): void {
    if (this.newest.length === CHUNK) this.startChunk();
    this.newest.push(value);
    this.length++;
  }

  at(index: number): Value {
    const [chunk, place] = [index >> CHUNK_BITS, index & (CHUNK - 1)];
    const choices = this.choices[chunk];
    return this.chunks[chunk]?.[choices ? choices[place]! : place] as Value;
  }

  private startChunk(): void {
    const full = this.chunks.length - 1;
    if (full === UNSHARED) for (let chunk = 0; chunk < full; chunk++) this.share(chunk);
    if (full >= UNSHARED) this.share(full);
    this.chunks.push((this.newest = emptyChunk()));
    this.choices.push(undefined);
  }

  private share(chunk: number): void {
    const values = this.chunks[chunk]!;
    const places = new Map<Value, number>();
    const choices = new Uint16Array(CHUNK);
    for (let index = 0; index < CHUNK; index++) {
      const value = values[index]!;
      let place = places.get(value);
      if (place === undefined) places.set(value, (place = places.size));
      // A map takes minus zero for zero.
      if (place > CHUNK / 2 || Object.is(value, -0)) return;
      choices[index] = place;
    }
    this.chunks[chunk] = [...places.keys()];
    this.choices[chunk] = choices;
    this.savedBytes += (CHUNK - places.size) * BYTES_PER_VALUE - choices.byteLength;
  }
}
