import { count } from '../../base/words';
import type { Work } from '../../base/work';
import type { Table } from '../events';
import { NULL, NUMBER, TEXT, type Column } from '../table/column';
import { encode } from '../table/text';
import type { ByteStream } from './byte-stream';
import { findLayout, SEPARATORS, type Layout, type Separator } from './csv-layout';
import { CsvScanner } from './csv-scanner';
import { settleTypes } from './csv-types';
import { isNoise } from './noise';
import type { DecimalMark } from './numbers';
import { TableBuilder } from './table-builder';

export function* readCsv(
  stream: ByteStream,
  decimalMark: DecimalMark | 'auto',
  separator?: Separator,
): Work<Table> {
  const layout = findLayout(stream, separator);
  const builder = new TableBuilder(stream);
  const columns = layout.names.map((name) => builder.addColumn(builder.root, name));
  const scanner = new CsvScanner(stream, layout.separator.charCodeAt(0));
  do {
    readRows(scanner, layout, columns, builder);
    builder.reserve();
    yield stream.progress;
  } while (stream.more());
  if (!layout.header) {
    const message = 'The file has no header, so its fields are named column1, column2 and so on.';
    builder.notes.push({ code: 'no-header', severity: 'notice', message });
  }
  builder.notes.push(
    ...(yield* settleTypes(builder.root.children, builder.length, layout.separator, decimalMark)),
  );
  return builder.finish(SEPARATORS[layout.separator], layout.header ? 'named' : 'numbered');
}

/** Takes every whole record in the stream's window. */
function readRows(scanner: CsvScanner, layout: Layout, columns: Column[], builder: TableBuilder): void {
  const { starts, ends, escaped, numbers } = scanner;
  const { bytes } = scanner.stream;
  const width = columns.length;
  const isHeader = headerMatcher(scanner, layout);
  for (let found = scanner.next(); found !== 'more'; found = scanner.next()) {
    if (scanner.line < layout.firstLine) continue;
    if (found === 'unclosed') {
      builder.reject(scanner.line, 'A quote opens on this line and is not closed.');
      continue;
    }
    const filled = scanner.filledWidth();
    if (filled === 0 || isHeader()) continue;
    if (filled > width || scanner.width < width) {
      if (!isNoise(scanner.text(0))) builder.reject(scanner.line, wrongWidth(scanner.width, width, layout));
      continue;
    }
    const row = builder.addRow(scanner.line);
    for (let cell = 0; cell < width; cell++) {
      const column = columns[cell]!;
      const start = starts[cell]!;
      const end = ends[cell]!;
      const number = numbers[cell]!;
      if (!Number.isNaN(number)) column.put(row, NUMBER, number);
      else if (start === end) column.put(row, NULL, 0);
      else if (escaped[cell]) column.set(row, scanner.text(cell));
      else column.put(row, TEXT, column.texts.addBytes(bytes, start, end));
    }
  }
}

/** Files that were joined end to end repeat their header. */
function headerMatcher(scanner: CsvScanner, { header }: Layout): () => boolean {
  if (!header) return () => false;
  const cell = header.findIndex(Boolean);
  const name = encode(header[cell] ?? '');
  const { starts, ends, stream } = scanner;
  return () =>
    scanner.width === header.length &&
    ends[cell]! - starts[cell]! === name.length &&
    stream.bytes[starts[cell]!] === name[0] &&
    stream.bytes[ends[cell]! - 1] === name.at(-1) &&
    header.every((text, i) => scanner.text(i) === text);
}

function wrongWidth(cells: number, width: number, { header }: Layout): string {
  const fix = cells > width ? ' A cell that holds the separator needs quotes around it.' : '';
  return `This row has ${count(cells, 'cell')}, but ${header ? 'the header has' : 'the others have'} ${width}.${fix}`;
}
