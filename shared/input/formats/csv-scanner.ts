import { decode } from '../table/text';
import { CR, LF, QUOTE, SPACE, TAB, type ByteStream } from './byte-stream';
import { fourDigits, plainNumber, ZERO } from './numbers';

/** `more` asks for more bytes. `unclosed` is a line, now passed, with a quote that nothing closes. */
export type Scanned = 'record' | 'more' | 'unclosed';

/** Finds the cells of one record after another, without making strings of them. */
export class CsvScanner {
  /** How many cells the record has. The arrays may hold more, from earlier records. */
  width = 0;
  /** The line that the record starts on. */
  line = 0;
  /** The byte that it starts at. */
  from = 0;
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** Whether a cell has doubled quotes or line breaks, so that its bytes are not its text. */
  readonly escaped: boolean[] = [];
  /** A cell's value if it is a plain number, else NaN. */
  readonly numbers: number[] = [NaN];

  constructor(
    readonly stream: ByteStream,
    private readonly separator: number,
  ) {}

  /** Without `quoting`, a quote is a character like any other. */
  next(quoting = true): Scanned {
    const { stream, separator, starts, ends, escaped, numbers } = this;
    const { bytes, view } = stream;
    const { length } = bytes;
    let i = stream.at;
    let breaks = 0;
    this.line = stream.line;
    this.from = i;
    for (let cell = 0; ; cell++, i++) {
      // Most cells of a large file are whole numbers, so those are read in the same pass that finds their end.
      let start = i;
      let value = 0;
      for (let four; i + 4 <= length && (four = fourDigits(view, i)) >= 0; i += 4)
        value = value * 10_000 + four;
      for (; i < length; i++) {
        const digit = bytes[i]! - ZERO;
        if (digit < 0 || digit > 9) break;
        value = value * 10 + digit;
      }
      if (i >= length) return 'more';
      escaped[cell] = false;
      const digits = i - start;
      if (digits > 0 && digits < 16 && (digits === 1 || bytes[start] !== ZERO)) {
        starts[cell] = start;
        ends[cell] = i;
        numbers[cell] = value;
        if (bytes[i] === separator) continue;
        if (bytes[i] === LF) return this.passRecord(cell + 1, i, breaks);
      }

      while (start < length && this.isPadding(bytes[start]!)) start++;
      if (start >= length) return 'more';
      i = start;
      let end = -1;
      if (bytes[i] === QUOTE && quoting) {
        const close = this.closingQuote(i + 1, cell);
        if (close < 0) return stream.ended || stream.overfull ? this.passUnclosed() : 'more';
        const inside = escaped[cell] ? countBreaks(bytes, start, close) : 0;
        for (i = close + 1; i < length && this.isPadding(bytes[i]!);) i++;
        if (i >= length) return 'more';
        if (bytes[i] === separator || bytes[i] === LF || bytes[i] === CR) {
          start++;
          end = close;
          breaks += inside;
        } else if (inside > 0) return this.passUnclosed();
        // Otherwise the quotes are part of the text, as in: "Big" Joe
        else escaped[cell] = false;
      }
      if (end < 0) {
        for (; i < length; i++) {
          const byte = bytes[i]!;
          if (byte === separator || byte === LF || byte === CR) break;
        }
        if (i >= length) return 'more';
        for (end = i; end > start && this.isPadding(bytes[end - 1]!);) end--;
      }
      starts[cell] = start;
      ends[cell] = end;
      numbers[cell] = plainNumber(bytes, start, end);
      if (bytes[i] === separator) continue;
      return bytes[i] === CR && i + 1 === length ? 'more' : this.passRecord(cell + 1, i, breaks);
    }
  }

  /** Goes back to the start of the record. */
  rewind(): void {
    this.stream.at = this.from;
    this.stream.line = this.line;
  }

  text(cell: number): string {
    const text = decode(this.stream.bytes, this.starts[cell], this.ends[cell]);
    return this.escaped[cell] ? text.replaceAll('""', '"').replace(/\r\n?/g, '\n') : text;
  }

  texts(): string[] {
    return Array.from({ length: this.width }, (_, cell) => this.text(cell));
  }

  /** The number of cells up to the last that is not empty. */
  filledWidth(): number {
    let { width } = this;
    while (width > 0 && this.starts[width - 1] === this.ends[width - 1]) width--;
    return width;
  }

  /** Fixed-width exports pad with NUL. */
  private isPadding(byte: number): boolean {
    return byte <= SPACE && (byte === SPACE || byte === 0 || (byte === TAB && this.separator !== TAB));
  }

  /** -1 if it is not in the window. */
  private closingQuote(from: number, cell: number): number {
    const { bytes } = this.stream;
    for (let i = from; i + 1 < bytes.length; i++) {
      const byte = bytes[i]!;
      if (byte > QUOTE) continue;
      if (byte === QUOTE && bytes[++i] !== QUOTE) return i - 1;
      if (byte === QUOTE || byte === LF || byte === CR) this.escaped[cell] = true;
    }
    return -1;
  }

  private passRecord(width: number, end: number, breaks: number): Scanned {
    this.width = width;
    this.stream.line += breaks;
    this.stream.passLine(end);
    return 'record';
  }

  private passUnclosed(): Scanned {
    const end = this.stream.lineEnd();
    if (end < 0) return 'more';
    this.stream.passLine(end);
    return 'unclosed';
  }
}

export function countBreaks(bytes: Uint8Array, start: number, end: number): number {
  let breaks = 0;
  for (let i = start; i < end; i++) if (bytes[i] === LF || (bytes[i] === CR && bytes[i + 1] !== LF)) breaks++;
  return breaks;
}
