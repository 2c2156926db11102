import { AS_WRITTEN } from '../file-settings';
import { NULL, NUMBER, TEXT, type Column } from '../table/column';
import { findLayout, SEPARATORS } from './csv-layout';
import { PlainRows } from './csv-plain-rows';
import { rowReader } from './csv-rows';
import { CsvScanner } from './csv-scanner';
import { settleTypes } from './csv-types';
import type { Format } from './format';
import { Head } from './head';
import { exportedMessage, holdsRow } from './kafka/envelopes';
import { keepsEnvelope } from './outer';
import { Records } from './records';
import type { TableBuilder } from './table-builder';

export const csv: Format = {
  fits: () => true,

  *read(source, builder, settings) {
    const stream = new Head(source, settings.encoding).stream();
    const layout = findLayout(stream, settings.separator);
    const { separator } = layout;
    // A file that was split by lines has its header in the first part alone.
    const earlier = builder.facts.cells === 'named' ? [...builder.columns.root.children.keys()] : [];
    const header = layout.header ?? (earlier.length === layout.names.length ? earlier : undefined);
    const names = header === earlier ? earlier : layout.names;
    builder.begin(source, SEPARATORS[separator], 'line', stream.encoding);
    builder.separator = separator;
    const scanner = new CsvScanner(stream, separator.charCodeAt(0));
    const asRecord = (cells: string[]): Record<string, string> =>
      Object.fromEntries(names.map((name, i) => [name, cells[i] ?? '']));

    // A web console exports a message as a row, with its value as JSON in a cell.
    const example = layout.sample.map(asRecord).find((record) => holdsRow(exportedMessage(record, 0)));
    const { rowsIn } = settings;
    const isWrapped =
      rowsIn === undefined ? example && !keepsEnvelope(example, builder, settings) : rowsIn !== AS_WRITTEN;
    const records = isWrapped ? new Records(builder, settings) : undefined;
    const columns = records ? [] : names.map((name) => builder.columns.column(name));
    const add = records
      ? () => records.add(asRecord(scanner.texts()), scanner.line)
      : cellWriter(scanner, columns, builder);
    // A repeated header is told from a plain row by having no whole number.
    const plain =
      records || layout.header?.some((name) => /^\d+$/.test(name))
        ? undefined
        : new PlainRows(stream, separator.charCodeAt(0), columns, builder);
    if (!records) builder.facts.cells = header ? 'named' : 'numbered';
    if (!header)
      builder.note(
        'no-header',
        'notice',
        'The file has no header, so its fields are named column1, column2 and so on.',
      );
    const readRows = rowReader(scanner, layout, builder, add, plain);
    do {
      readRows();
      builder.reserve(stream.progress.done);
      yield stream.progress;
    } while (stream.more());
    records?.end();
  },

  *finish(builder, { decimalMark }) {
    const { columns, length, separator, facts } = builder;
    if (facts.cells)
      builder.notes.push(...(yield* settleTypes(columns.root.children, length, separator, decimalMark)));
  },
};

/** Adds the scanner's record as a row. */
function cellWriter(scanner: CsvScanner, columns: Column[], builder: TableBuilder): () => void {
  const { starts, ends, escaped, numbers, stream } = scanner;
  return () => {
    const row = builder.addRow(scanner.line);
    for (let cell = 0; cell < columns.length; cell++) {
      const column = columns[cell]!;
      const start = starts[cell]!;
      const end = ends[cell]!;
      const number = numbers[cell]!;
      if (!Number.isNaN(number)) column.put(row, NUMBER, number);
      else if (start === end) column.put(row, NULL, 0);
      else if (escaped[cell]) column.set(row, scanner.text(cell));
      else column.put(row, TEXT, column.texts.addBytes(stream.view, start, end));
    }
  };
}
