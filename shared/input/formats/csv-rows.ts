import { count } from '../../base/words';
import { decode, encode } from '../table/text';
import { DATA, type Layout } from './csv-layout';
import type { PlainRows } from './csv-plain-rows';
import type { CsvScanner } from './csv-scanner';
import { most } from './head';
import { isNoise } from './noise';
import type { TableBuilder } from './table-builder';

const MOST_FAILURES = 8;

const isData = (cell: string): boolean => DATA.test(cell.trim().slice(0, 40));

const shapeOf = (cell: string): string => cell.replace(/(?<=:\d\d)\.\d+/, '').replace(/\d/g, '0');

/** Gives what takes every whole record in the stream's window, and calls `add` for each that is a row. */
export function rowReader(
  scanner: CsvScanner,
  layout: Layout,
  builder: TableBuilder,
  add: () => void,
  plain?: PlainRows,
): () => void {
  const { stream } = scanner;
  const width = layout.names.length;
  const isHeader = headerMatcher(scanner, layout);
  return () => {
    // Where the shortcut keeps failing, it is left until the next window.
    for (let failures = 0; ;) {
      if (plain && failures < MOST_FAILURES && stream.line >= layout.firstLine)
        failures = plain.read() ? 0 : failures + 1;
      const found = scanner.next();
      if (found === 'more') return;
      const { line } = scanner;
      if (line < layout.firstLine) continue;
      if (found === 'unclosed' || (stream.line > line + 1 && swallowsRows(scanner, layout))) {
        scanner.rewind();
        scanner.next(false);
        // Most programs that write tabs quote nothing, so there a quote is just text.
        if (layout.separator !== '\t') {
          builder.reject(line, 'A quote opens on this line and is not closed.');
          continue;
        }
      }
      const filled = scanner.filledWidth();
      if (filled === 0 || isHeader()) continue;
      if (filled <= width && scanner.width >= width) add();
      else if (!isComment(scanner.texts(), layout))
        builder.reject(line, wrongWidth(scanner.width, width, layout));
    }
  };
}

/** Whether the lines that a quoted cell spans are rows themselves, with a time or a number written as in its first line. */
function swallowsRows({ stream, from }: CsvScanner, { separator, names }: Layout): boolean {
  const [first, ...others] = decode(stream.bytes, from, stream.at)
    .split(/[\r\n]+/)
    .filter(Boolean)
    .map((line) => line.split(separator));
  const isRow = (cells: string[]): boolean =>
    cells.length === names.length &&
    cells.some((cell, index) => isData(cell) && shapeOf(cell) === shapeOf(first![index]!));
  return names.length > 1 && first!.length === names.length && most(others, isRow);
}

/** A row may start as a comment does, with a tag such as #anna. */
function isComment([first = '', ...others]: string[], { sample }: Layout): boolean {
  const isTag = /^(?:#|\/\/)[^\s#]/.test(first);
  return (
    isNoise(first) && !(isTag && (others.some(isData) || sample.some((cells) => cells[0]![0] === first[0])))
  );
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
