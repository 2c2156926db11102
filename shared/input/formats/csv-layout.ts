import { SEPARATORS, type Separator } from '../separators';
import { median } from '../steps';
import { decode } from '../table/text';
import type { ByteStream } from './byte-stream';
import { CsvScanner } from './csv-scanner';

export { SEPARATORS, type Separator };

export interface Layout {
  separator: Separator;
  /** A name for each column, all different. */
  names: string[];
  /** The header's cells as written; absent if the file has no header. */
  header?: string[];
  /** Lines before this are titles or the header. */
  firstLine: number;
  /** The cells of the first rows that fit. */
  sample: string[][];
}

interface Line {
  cells: string[];
  /** The number of cells up to the last that is not empty. */
  filled: number;
  line: number;
  afterBlank: boolean;
}

const LINES_JUDGED = 100;
/** A number or the start of a date. A column's name is seldom either, and every row has a time. */
export const DATA =
  /^[-+(]?[\d.,]*\d(?:e[-+]?\d+)?\)?$|\d[-/.:]\d+[-/.:]\d|\d:\d\d|\d[ ,-]+\d{4}|^\d+[ -][a-z]{3,9}[ -]\d/i;

/** Tries each separator on the start of the file, and takes the one under which most rows fit a header. */
export function findLayout(stream: ByteStream, stated?: Separator): Layout {
  const all = stated ? [stated] : (Object.keys(SEPARATORS) as Separator[]);
  const start = decode(stream.bytes, 0, Math.min(16, stream.bytes.length));
  // Excel writes and obeys a first line such as sep=;
  const declared = all.filter((separator) => start.replace(/^"/, '').startsWith(`sep=${separator}`));
  const tried = (declared.length > 0 ? declared : all).map((separator) => {
    const lines = firstLines(stream.fork(), separator).slice(declared.length);
    return judge(lines, separator);
  });
  const best = tried.reduce((a, b) => (b.score > a.score ? b : a));
  return (best.layout.names.length > 1 ? best : tried.at(-1)!).layout;
}

function firstLines(stream: ByteStream, separator: Separator): Line[] {
  const scanner = new CsvScanner(stream, separator.charCodeAt(0));
  const lines: Line[] = [];
  let afterBlank = false;
  for (let found = scanner.next(); found !== 'more' && lines.length < LINES_JUDGED; found = scanner.next()) {
    if (found === 'unclosed') continue;
    const filled = scanner.filledWidth();
    if (filled > 0) lines.push({ cells: scanner.texts(), filled, line: scanner.line, afterBlank });
    afterBlank = filled === 0;
  }
  return lines;
}

function judge(lines: Line[], separator: Separator): { layout: Layout; score: number } {
  const usualWidth = median(lines.map(({ cells }) => cells.length)) ?? 0;
  const header = findHeader(lines, median(lines.map(({ filled }) => filled)) ?? 0);
  const first = header
    ? lines.indexOf(header) + 1
    : lines.findIndex(({ cells }) => cells.length === usualWidth);
  const rows = lines.slice(Math.max(0, first));
  // Unnamed columns at the end count only as far as rows use them.
  const used = Math.max(header?.filled ?? 0, ...rows.map(({ filled }) => filled));
  const width = Math.min(header?.cells.length ?? usualWidth, used);
  const fitting = rows.filter(({ cells, filled }) => cells.length >= width && filled <= width);
  const share = (fitting.length + Number(header !== undefined)) / (rows.length + 1);
  return {
    layout: {
      separator,
      names: distinctNames(Array.from({ length: width }, (_, i) => header?.cells[i]?.trim() ?? '')),
      header: header?.cells,
      firstLine: header ? header.line + 1 : (rows[0]?.line ?? 1),
      sample: fitting.map(({ cells }) => cells),
    },
    score: width > 1 ? share * Math.log2(2 + width) * (header ? 1 : 0.5) : 0,
  };
}

/** The line without numbers or dates that names the most columns. Titles and group names name fewer. */
function findHeader(lines: Line[], usualFilled: number): Line | undefined {
  const dataCells = ({ cells }: Line): number => cells.filter((cell) => DATA.test(cell.slice(0, 40))).length;
  const named = ({ cells }: Line): number => new Set(cells.filter(Boolean)).size;
  let best: Line | undefined;
  for (const [i, line] of lines.entries()) {
    if (isDetail(line)) continue;
    if (dataCells(line) > 0) {
      // The rows have begun, so a later line of words is a footer or a row without a time.
      if (best && best.filled >= Math.max(usualFilled, 3) && line.filled >= usualFilled) break;
      continue;
    }
    const next = lines[i + 1];
    const setOff = line.afterBlank || (usualFilled === 1 && best === lines[i - 1]);
    const startsTable = setOff && next && dataCells(next) > 0 && line.cells[0] !== best?.cells[0];
    if (!best || named(line) > named(best) || (named(line) === named(best) && startsTable)) best = line;
  }
  // Some names are numbers, such as years; then the header has clearly fewer than the row below it.
  const top = lines.findIndex(({ filled }) => filled * 2 > usualFilled);
  const rowsAbove = lines.filter(
    (line) => best && line.line < best.line && line.filled >= best.filled && !isDetail(line),
  ).length;
  if (best && best.filled * 2 >= usualFilled && (rowsAbove < 2 || best.afterBlank)) return best;
  const [first, second] = [lines[top], lines[top + 1]];
  return first && second && dataCells(first) < dataCells(second) && named(first) >= second.filled
    ? first
    : undefined;
}

/** A detail of the export, such as `Source:,orders`. */
function isDetail({ cells, filled }: Line): boolean {
  return filled <= 2 && cells[0]!.endsWith(':');
}

function distinctNames(written: readonly string[]): string[] {
  const names = new Set<string>();
  written.forEach((text, i) => {
    let name = text || `column${i + 1}`;
    while (names.has(name)) name += `_${i + 1}`;
    names.add(name);
  });
  return [...names];
}
