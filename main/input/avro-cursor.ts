import type { Whole } from './typed-values';

/**
 * Reads Avro's primitives, and checks each length against the bytes that are there.
 * avsc does not, so that a few damaged bytes can take it hundreds of megabytes, or for ever.
 */
export class AvroCursor {
  private readonly buffer: Buffer;
  /** How many more items the arrays and maps may hold. An item such as null takes no bytes. */
  private room: number;

  constructor(
    bytes: Uint8Array,
    public at = 0,
  ) {
    this.buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.room = bytes.length + 65_536;
  }

  /** A bigint only if it is large. */
  long(): Whole {
    let zigzag = 0;
    for (let weight = 1; weight <= 2 ** 42; weight *= 128) {
      const byte = this.buffer[this.skip(1)]!;
      zigzag += (byte & 127) * weight;
      if (byte < 128) return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
    }
    let large = BigInt(zigzag);
    for (let shift = 49n; shift < 64n; shift += 7n) {
      const byte = this.buffer[this.skip(1)]!;
      large |= BigInt(byte & 127) << shift;
      if (byte < 128) return (large >> 1n) ^ -(large & 1n);
    }
    throw new Error('a number is longer than 64 bits');
  }

  int(): number {
    const number = Number(this.long());
    if (number !== (number | 0)) throw new Error('a number is longer than 32 bits');
    return number;
  }

  float(): number {
    return this.buffer.readFloatLE(this.skip(4));
  }

  double(): number {
    return this.buffer.readDoubleLE(this.skip(8));
  }

  boolean(): boolean {
    const byte = this.buffer[this.skip(1)]!;
    if (byte > 1) throw new Error('a boolean is neither true nor false');
    return byte === 1;
  }

  bytes(length = this.int()): Buffer {
    return this.buffer.subarray(this.skip(length), this.at);
  }

  string(): string {
    return this.buffer.toString('utf8', this.skip(this.int()), this.at);
  }

  /** A branch of a union, or a symbol of an enum. */
  oneOf<Choice>(choices: readonly Choice[]): Choice {
    const choice = choices[this.int()];
    if (choice === undefined) throw new Error('a value is none of those that its type allows');
    return choice;
  }

  /** Goes through an array or a map. */
  items(readOne: () => void): void {
    for (let count = this.int(); count !== 0; count = this.int()) {
      // A negative count is followed by the size in bytes.
      if (count < 0) this.long();
      this.room -= Math.abs(count);
      if (this.room < 0) throw new Error('a list has more items than its bytes can hold');
      for (let left = Math.abs(count); left > 0; left--) readOne();
    }
  }

  /** Gives the place that it moved on from. */
  private skip(length: number): number {
    if (length < 0) throw new Error('a length is negative');
    if (this.at + length > this.buffer.length) throw new EndsEarly('the bytes end within a value');
    this.at += length;
    return this.at - length;
  }
}

export class EndsEarly extends Error {}
