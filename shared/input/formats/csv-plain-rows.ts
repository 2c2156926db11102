import { ABSENT, NUMBER, TEXT, type Column } from '../table/column';
import { CR, LF, QUOTE, SPACE, type ByteStream } from './byte-stream';
import { fourDigits, plainNumber, ZERO } from './numbers';
import type { TableBuilder } from './table-builder';

/**
 * A shortcut past the scanner for the rows that most large files consist of: a cell for each column, none of them
 * empty, quoted or padded, some a whole number, and a line end. It stops at the first other record.
 */
export class PlainRows {
  /** The cells of text in a row, as a column, a start and an end each. They are added once the row is known to be whole. */
  private readonly texts: Int32Array;

  constructor(
    private readonly stream: ByteStream,
    private readonly separator: number,
    private readonly columns: readonly Column[],
    private readonly builder: TableBuilder,
  ) {
    this.texts = new Int32Array(3 * columns.length);
  }

  /** Gives whether it took any. */
  read(): boolean {
    const { stream } = this;
    const from = stream.at;
    const lineEnd = stream.bytes[stream.lastFeed - 1] === CR ? CR : LF;
    while (stream.at <= stream.lastFeed && this.readRow(lineEnd));
    // The row that it gave up on has left some cells behind.
    for (const column of this.columns) column.put(this.builder.length, ABSENT, 0);
    return stream.at > from;
  }

  private readRow(lineEnd: number): boolean {
    const { stream, separator, columns, builder, texts } = this;
    const { bytes, view } = stream;
    const row = builder.length;
    const last = columns.length - 1;
    let i = stream.at;
    let noted = 0;
    for (let cell = 0; cell <= last; cell++, i++) {
      const start = i;
      const ending = cell === last ? lineEnd : separator;
      let value = 0;
      for (let four; (four = fourDigits(view, i)) >= 0; i += 4) value = value * 10_000 + four;
      let byte = bytes[i]!;
      for (; (byte - ZERO) >>> 0 <= 9; byte = bytes[++i]!) value = value * 10 + (byte - ZERO);
      if (byte === ending && i > start && i - start < 16 && (bytes[start] !== ZERO || i - start === 1)) {
        columns[cell]!.put(row, NUMBER, value);
        continue;
      }
      while (byte >= SPACE && byte !== separator) byte = bytes[++i]!;
      const first = bytes[start]!;
      if (byte !== ending || i === start || first === QUOTE || first === SPACE || bytes[i - 1] === SPACE)
        return false;
      texts[noted++] = cell;
      texts[noted++] = start;
      texts[noted++] = i;
    }
    if (noted === texts.length || (lineEnd === CR && bytes[i++] !== LF)) return false;
    builder.addRow(stream.line++);
    stream.at = i;
    for (let at = 0; at < noted; at += 3) {
      const column = columns[texts[at]!]!;
      const start = texts[at + 1]!;
      const end = texts[at + 2]!;
      const number = bytes[start]! > ZERO + 9 ? NaN : plainNumber(bytes, start, end);
      if (Number.isNaN(number)) column.put(row, TEXT, column.texts.addBytes(view, start, end));
      else column.put(row, NUMBER, number);
    }
    return true;
  }
}
