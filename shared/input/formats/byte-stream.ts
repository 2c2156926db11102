import type { BadInput } from '../../base/problem';
import type { Progress } from '../../base/work';
import { LIMITS, MEGABYTE } from '../limits';
import { grown } from '../table/grow';
import { decode, SLACK, toUtf8, viewOf } from '../table/text';
import { unicodeOf } from './encoding';
import { badFile, inMemory, readingProgress, SCRATCH, type ByteSource } from './format';

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;

/** A window that moves over a file's text as UTF-8, so that a large file is never held whole. */
export class ByteStream {
  bytes = new Uint8Array(0);
  /** The same, and some `SLACK`. */
  view = viewOf(this.bytes);
  /** Where the last line feed among them is, or -1. */
  lastFeed = -1;
  /** The first byte that has not been used. */
  at = 0;
  /** The line that `at` is on. */
  line = 1;
  /** Whether `bytes` reaches the end of the file, after which a line end is added. */
  ended = false;
  /** How long a row may be. */
  longest: number = LIMITS.rowBytes;
  private buffer = new Uint8Array(0);
  private taken = 0;
  private readonly convert: (chunk: Uint8Array) => Uint8Array;

  constructor(
    private readonly source: ByteSource,
    readonly encoding = unicodeOf(source) ?? 'windows-1252',
    private readonly chunkBytes = SCRATCH.length,
  ) {
    this.convert = toUtf8(encoding);
    // Left in, a byte order mark would be part of the first name.
    if (decode(source.slice(0, 3)) === '\ufeff') this.taken = 3;
  }

  get progress(): Progress {
    return readingProgress(this.source, this.taken / (this.source.size || 1));
  }

  /** Whether the unused bytes are more than a row may have. */
  get overfull(): boolean {
    return this.bytes.length - this.at > this.longest;
  }

  /** Drops the used bytes and adds the next chunk. False once there is nothing to add. */
  more(): boolean {
    if (this.ended) return false;
    if (this.overfull) {
      throw this.refusal(`This row is longer than ${this.longest / MEGABYTE} MB, the most that one may be.`);
    }
    let length = this.bytes.length - this.at;
    this.buffer.copyWithin(0, this.at, this.bytes.length);
    // A long row is scanned again after each call, so the window at least doubles.
    const wanted = Math.min(2 * length, this.longest);
    do {
      const chunk = this.nextChunk();
      if (length + chunk.length + SLACK > this.buffer.length)
        this.buffer = grown(this.buffer, 2 * (length + chunk.length) + SLACK);
      this.buffer.set(chunk, length);
      length += chunk.length;
    } while (length < wanted && !this.ended);
    this.bytes = this.buffer.subarray(0, length);
    this.view = viewOf(this.buffer);
    this.lastFeed = this.bytes.lastIndexOf(LF);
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

  /** Whether the line end at `end` is the added one, so that the file stops within that line. */
  isAdded(end: number): boolean {
    return this.ended && end === this.bytes.length - 1;
  }

  /** Moves past the line end at `end`. */
  passLine(end: number): void {
    this.at = end + (this.bytes[end] === CR && this.bytes[end + 1] === LF ? 2 : 1);
    this.line++;
  }

  /** A stream of just what is in the window, for trying a way to read it. */
  fork(): ByteStream {
    const fork = new ByteStream(inMemory(this.source.name, new Uint8Array(0)), 'utf-8');
    const { bytes, view, at, line, ended } = this;
    return Object.assign(fork, { bytes, view, at, line, ended });
  }

  refusal(message: string): BadInput {
    return badFile(this.source, message, `line ${this.line}`);
  }

  private nextChunk(): Uint8Array {
    const read = this.source.slice(this.taken, this.taken + this.chunkBytes, SCRATCH);
    this.taken += read.length;
    this.ended = read.length === 0;
    return this.ended ? Uint8Array.of(LF) : this.convert(read);
  }
}
