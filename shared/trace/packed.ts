import { Compact, type Column, type Columns } from './column';

type Numbers = ReturnType<Column['view']>;
type Kind = new (length: number) => Numbers;

/** A column is left as it is up to this length, so that only a run which needs the room pays for it. */
const UNPACKED = 2 ** 21;
const BLOCK_BITS = 12;
const BLOCK = 2 ** BLOCK_BITS;

/** Its values are `base + unit × steps[index]`; with no steps, `base + unit × index`. */
interface Block {
  base: number;
  unit: number;
  steps: Uint8Array | Numbers | undefined;
  /** Whether its steps are its values. */
  isPlain: boolean;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));
const plain = (steps: Numbers): Block => ({ base: 0, unit: 1, steps, isPlain: true });

/** Up to here, the difference of two whole numbers is exact. */
const isWhole = (value: number): boolean =>
  Number.isInteger(value) && Math.abs(value) <= 2 ** 52 && !Object.is(value, -0);

function pack(values: Numbers): Block {
  const first = values[0]!;
  const rise = isWhole(first) && isWhole(values[BLOCK - 1]!) && isWhole(values[1]!) ? values[1]! - first : 0;
  let even = 1;
  while (even < BLOCK && Object.is(values[even], rise === 0 ? first : first + rise * even)) even++;
  if (even === BLOCK) return { base: first, unit: rise, steps: undefined, isPlain: false };

  let [least, most, unit] = [first, first, 0];
  for (let index = 0; index < BLOCK; index++) {
    const value = values[index]!;
    if (!isWhole(value)) return plain(values.slice());
    if (value < least) least = value;
    if (value > most) most = value;
    if (unit !== 1 && value !== first && !Number.isInteger((value - first) / unit))
      unit = commonDivisor(Math.abs(value - first), unit);
    // Past this, a quotient could be rounded to a whole number.
    if (most - least > 2 ** 40) return plain(values.slice());
  }
  const range = (most - least) / unit;
  const Steps = range < 2 ** 8 ? Uint8Array : range < 2 ** 16 ? Uint16Array : Int32Array;
  if (range >= 2 ** 31 || Steps.BYTES_PER_ELEMENT >= values.BYTES_PER_ELEMENT) return plain(values.slice());
  const steps = new Steps(BLOCK);
  for (let index = 0; index < BLOCK; index++) steps[index] = (values[index]! - least) / unit;
  return { base: least, unit, steps, isPlain: false };
}

function valueIn({ base, unit, steps, isPlain }: Block, index: number): number {
  if (isPlain) return steps![index]!;
  return unit === 0 ? base : base + unit * (steps ? steps[index]! : index);
}

/**
 * A column that takes a byte or two for a value once it is long, and none where values repeat or count up.
 * From then on its `view` is a copy, and a block that is written again takes its full room.
 */
export class Packed extends Compact {
  private blocks: Block[] = [];
  /** How many values are in those. The rest are in `values`. */
  private packed = 0;
  private packedBytes = 0;

  constructor(private readonly Plain: Kind) {
    super(Plain);
  }

  override get bytes(): number {
    return this.packedBytes + (this.length - this.packed) * this.values.BYTES_PER_ELEMENT;
  }

  override push(value: number): number {
    if (this.length - this.packed === this.values.length) this.makeRoom();
    this.values[this.length - this.packed] = value;
    return this.length++;
  }

  override skip(count = 1): void {
    for (let left = count; left > 0; left--) {
      if (this.length - this.packed === this.values.length) this.makeRoom();
      this.length++;
    }
  }

  override reserve(capacity: number): void {
    if (this.packed === 0) super.reserve(Math.min(capacity, UNPACKED));
  }

  override copy({ values, length, blocks, packed, packedBytes }: Packed): void {
    this.values = new this.Plain(values.length);
    this.values.set(values.subarray(0, length - packed));
    // Only a plain block is ever written again.
    this.blocks = blocks.map((block) => (block.isPlain ? plain(block.steps!.slice() as Numbers) : block));
    [this.length, this.packed, this.packedBytes] = [length, packed, packedBytes];
  }

  override at(index: number): number {
    if (index >= this.packed || index < 0) return this.values[index - this.packed]!;
    return valueIn(this.blocks[index >> BLOCK_BITS]!, index & (BLOCK - 1));
  }

  override set(index: number, value: number): void {
    if (index >= this.packed || index < 0) return void (this.values[index - this.packed] = value);
    let block = this.blocks[index >> BLOCK_BITS]!;
    if (!block.isPlain) {
      const values = this.unpack(block, new this.Plain(BLOCK), 0);
      this.packedBytes += values.byteLength - (block.steps?.byteLength ?? 0);
      block = this.blocks[index >> BLOCK_BITS] = plain(values);
    }
    block.steps![index & (BLOCK - 1)] = value;
  }

  override view(): Numbers {
    const rest = this.values.subarray(0, this.length - this.packed);
    if (this.packed === 0) return rest;
    const all = new this.Plain(this.length);
    for (const [index, block] of this.blocks.entries()) this.unpack(block, all, index * BLOCK);
    all.set(rest, this.packed);
    return all;
  }

  private unpack(block: Block, into: Numbers, from: number): Numbers {
    for (let index = 0; index < BLOCK; index++) into[from + index] = valueIn(block, index);
    return into;
  }

  private makeRoom(): void {
    if (this.length < UNPACKED) return this.reserve(this.length * 2);
    for (let from = 0; from < this.values.length; from += BLOCK) {
      const block = pack(this.values.subarray(from, from + BLOCK));
      this.blocks.push(block);
      this.packedBytes += block.steps?.byteLength ?? 0;
    }
    this.packed = this.length;
    this.values = this.values.length === BLOCK ? this.values.fill(0) : new this.Plain(BLOCK);
  }
}

export const PACKED: Columns = {
  ints: () => new Packed(Int32Array),
  times: () => new Packed(Float64Array),
  codes: () => new Packed(Uint16Array),
  rareCodes: () => new Packed(Uint16Array),
};
