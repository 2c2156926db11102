import type { Range } from './viewport';

const BLOCK = 32;

/** Finds the least and the greatest of any stretch of a long series, without reading it all again. */
export class Extremes {
  /** For each whole block, its least and greatest values, and where they are. */
  readonly #values: Float64Array;
  readonly #indexes: Int32Array;

  constructor(
    length: number,
    private readonly valueAt: (index: number) => number,
  ) {
    const blocks = Math.floor(length / BLOCK);
    [this.#values, this.#indexes] = [new Float64Array(2 * blocks), new Int32Array(2 * blocks)];
    for (let block = 0; block < blocks; block++) {
      const found = this.#scan(block * BLOCK, (block + 1) * BLOCK, none());
      this.#values[2 * block] = found.least;
      this.#values[2 * block + 1] = found.most;
      this.#indexes[2 * block] = found.leastAt;
      this.#indexes[2 * block + 1] = found.mostAt;
    }
  }

  within([from, to]: Range): Found {
    const [first, end] = [Math.ceil(from / BLOCK), Math.floor(to / BLOCK)];
    if (first >= end) return this.#scan(from, to, none());
    const found = this.#scan(end * BLOCK, to, this.#scan(from, first * BLOCK, none()));
    for (let at = 2 * first; at < 2 * end; at += 2) {
      if (this.#values[at]! < found.least)
        [found.least, found.leastAt] = [this.#values[at]!, this.#indexes[at]!];
      if (this.#values[at + 1]! > found.most)
        [found.most, found.mostAt] = [this.#values[at + 1]!, this.#indexes[at + 1]!];
    }
    return found;
  }

  /** The parts of a stretch that may hold a value within some bounds. */
  *reaching([from, to]: Range, [low, high]: Range): Generator<Range> {
    for (let block = Math.floor(from / BLOCK); block * BLOCK < to; block++) {
      const misses = this.#values[2 * block]! > high || this.#values[2 * block + 1]! < low;
      if (!misses) yield [Math.max(from, block * BLOCK), Math.min(to, (block + 1) * BLOCK)];
    }
  }

  #scan(from: number, to: number, found: Found): Found {
    for (let index = from; index < to; index++) {
      const value = this.valueAt(index);
      if (!Number.isFinite(value)) continue;
      if (value < found.least) [found.least, found.leastAt] = [value, index];
      if (value > found.most) [found.most, found.mostAt] = [value, index];
    }
    return found;
  }
}

/** Of the finite values. With none, the indexes are -1. */
interface Found {
  least: number;
  leastAt: number;
  most: number;
  mostAt: number;
}

const none = (): Found => ({ least: Infinity, leastAt: -1, most: -Infinity, mostAt: -1 });
