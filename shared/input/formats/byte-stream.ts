import { BadInput } from '../../base/problem';
import type { Progress } from '../../base/work';
import { LIMITS, MEGABYTE } from '../limits';
import { grown } from '../table/grow';
import { fromUtf16 } from '../table/text';

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;

/** A file's bytes, after any unpacking. */
export interface ByteSource {
  /** What messages call the file. */
  name: string;
  size: number;
  /** A chunk need only stay as it is until the next is asked for. The first holds four bytes, if there are that many. */
  chunks: Iterator<Uint8Array>;
}

/** A window that moves over a file's text as UTF-8, so that a large file is never held whole. */
export class ByteStream {
  bytes = new Uint8Array(0);
  /** The first byte that has not been used. */
  at = 0;
  /** The line that `at` is on. */
  line = 1;
  /** Whether `bytes` reaches the end of the file, after which a line end is added. */
  ended = false;
  private buffer = new Uint8Array(0);
  private taken = 0;
  private convert: ((chunk: Uint8Array) => Uint8Array) | undefined;

  constructor(private readonly source: ByteSource) {}

  get name(): string {
    return this.source.name;
  }

  get progress(): Progress {
    const doing = `Reading ${this.name.split(/[\\/]/).at(-1)}`;
    return { doing, done: Math.min(1, this.taken / (this.source.size || 1)) };
  }

  /** Whether the unused bytes are more than a row may have. */
  get overfull(): boolean {
    return this.bytes.length - this.at > LIMITS.rowBytes;
  }

  /** Drops the used bytes and adds the next chunk. False once there is nothing to add. */
  more(): boolean {
    if (this.ended) return false;
    if (this.overfull) {
      throw this.refusal(
        `This row is longer than ${LIMITS.rowBytes / MEGABYTE} MB, the most that one may be.`,
      );
    }
    let length = this.bytes.length - this.at;
    this.buffer.copyWithin(0, this.at, this.bytes.length);
    // A long row is scanned again after each call, so the window at least doubles.
    const wanted = Math.min(2 * length, LIMITS.rowBytes);
    do {
      const next = this.source.chunks.next();
      this.ended = next.done === true;
      const chunk = next.done ? Uint8Array.of(LF) : this.asUtf8(next.value);
      if (length + chunk.length > this.buffer.length)
        this.buffer = grown(this.buffer, 2 * (length + chunk.length));
      this.buffer.set(chunk, length);
      length += chunk.length;
    } while (length < wanted && !this.ended);
    this.bytes = this.buffer.subarray(0, length);
    this.at = 0;
    return true;
  }

  /** Where the current line ends, or -1 if that is not in the window yet. */
  lineEnd(): number {
    const { bytes } = this;
    for (let i = this.at; i < bytes.length; i++) {
      const byte = bytes[i]!;
      if (byte > CR) continue;
      if (byte === LF) return i;
      if (byte === CR) return i + 1 < bytes.length ? i : -1;
    }
    return -1;
  }

  /** Moves past the line end at `end`. */
  passLine(end: number): void {
    this.at = end + (this.bytes[end] === CR && this.bytes[end + 1] === LF ? 2 : 1);
    this.line++;
  }

  /** A stream of just what is in the window, for trying a way to read it. */
  fork(): ByteStream {
    const fork = new ByteStream({ name: this.name, size: 0, chunks: [].values() });
    return Object.assign(fork, { bytes: this.bytes, at: this.at, line: this.line, ended: this.ended });
  }

  refusal(message: string, line = this.line): BadInput {
    return new BadInput({ file: this.name, place: `line ${line}`, setting: ['file'], message });
  }

  private asUtf8(chunk: Uint8Array): Uint8Array {
    const first = this.taken === 0;
    this.taken += chunk.length;
    if (first) {
      if (chunk[0] === 0xef && chunk[1] === 0xbb && chunk[2] === 0xbf) return chunk.subarray(3);
      const encoding = utf16Order(chunk);
      this.convert = encoding && fromUtf16(encoding);
    }
    return this.convert?.(chunk) ?? chunk;
  }
}

/** By its byte order mark or, with none, by the zero in every other byte of Latin letters. */
function utf16Order([a, b, c, d]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? 'utf-16be' : undefined;
}
