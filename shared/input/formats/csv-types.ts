import { isLong } from '../../base/long-numbers';
import { asText } from '../../base/values';
import { quote } from '../../base/words';
import type { Work } from '../../base/work';
import type { InputNote } from '../events';
import { inSteps, spread } from '../steps';
import { DIGITS, NULL, NUMBER, TEXT, type Column } from '../table/column';
import type { Separator } from './csv-layout';
import { judgeSpellings, plainUnder } from './csv-spellings';
import { isMissing, spelledNumber, type DecimalMark } from './numbers';

const DOING = 'Reading numbers';

/** A column's texts as numbers, NaN for the missing ones, under each decimal mark that fits all its cells. */
interface Candidate {
  name: string;
  column: Column;
  point?: Float64Array;
  comma?: Float64Array;
  /** A cell whose value depends on the mark, or that only one mark fits. */
  telling?: string;
}

/** Makes each column all numbers or all text, now that all its cells are known. */
export function* settleTypes(
  columns: ReadonlyMap<string, Column>,
  rows: number,
  separator: Separator,
  setting: DecimalMark | 'auto',
): Work<InputNote[]> {
  const all: Candidate[] = [];
  for (const [name, column] of columns) all.push(yield* candidateOf(name, column, rows));
  const shows = (mark: DecimalMark, other: DecimalMark): boolean =>
    all.some((candidate) => candidate.telling !== undefined && candidate[mark] && !candidate[other]);
  const [point, comma] = [shows('point', 'comma'), shows('comma', 'point')];
  const shown = point === comma ? undefined : point ? 'point' : 'comma';

  const notes: InputNote[] = [];
  for (const candidate of all) {
    const { name, column, telling } = candidate;
    let mark: DecimalMark = candidate.point ? 'point' : 'comma';
    if (candidate.point && candidate.comma && telling !== undefined) {
      // Such as 1,234. Spreadsheets that write decimal commas separate cells by semicolons.
      const usual = separator === ';' && telling.includes(',') ? 'comma' : 'point';
      // One column of "1,5" in a file of commas does not turn another's 1.234 into thousands.
      const plain = separator === ',' && !telling.includes(',');
      mark = setting !== 'auto' ? setting : plain ? 'point' : (shown ?? usual);
      if (setting === 'auto' && !shown && (separator === ';' || telling.includes(','))) {
        const message =
          `${quote(telling)} in ${quote(name)} was read as ${spelledNumber(telling, mark)}, but the file does not ` +
          `show whether its decimal mark is a point or a comma; set the decimal mark to settle it.`;
        notes.push({ code: 'decimal-mark', severity: 'notice', message });
      }
    }
    const numbers = candidate[mark];
    if (!numbers) notes.push(...strayTextNotes(name, column, rows));
    if (column.texts.size === 0 && mark === 'point') continue;
    if (!numbers && !column.kinds.subarray(0, rows).includes(NUMBER)) continue;
    const spellings = numbers && (yield* judgeSpellings(name, column, rows, numbers, mark));
    if (spellings) notes.push(spellings.note);
    yield* inSteps(DOING, rows, (from, to) =>
      spellings?.areCodes ? keepAsCodes(column, from, to, numbers!) : retype(column, from, to, numbers, mark),
    );
  }
  return notes;
}

/** A few words among amounts make the whole column text, which is easy to miss. */
function strayTextNotes(name: string, column: Column, rows: number): InputNote[] {
  const isNumber = (text: string): boolean =>
    !Number.isNaN(spelledNumber(text, 'point')) || !Number.isNaN(spelledNumber(text, 'comma'));
  const cells = spread(rows, 200)
    .map((row) => asText(column.get(row)))
    .filter((text) => !isMissing(text));
  const [long, short] = [cells.find(isLong), cells.find(isNumber)];
  if (long !== undefined && short !== undefined) {
    const message = `${quote(name)} is read as text, since no number holds all the digits of ${long}. So its ${quote(short)} is another key than the number ${short}, and + joins it as text; number() makes it a number.`;
    return [{ code: 'number-spellings', severity: 'notice', message }];
  }
  if (cells.filter(isNumber).length < Math.max(2, cells.length * 0.75)) return [];
  for (let id = 0; id < column.texts.size; id++) {
    const text = column.texts.get(id);
    if (isNumber(text) || isMissing(text)) continue;
    // Such as 007, which is text on purpose.
    if (/^\d+$/.test(text)) return [];
    const message = `${quote(name)} is mostly numbers, but is read as text because it also has ${quote(text)}.`;
    return [{ code: 'mixed-column', severity: 'notice', message }];
  }
  return [];
}

function* candidateOf(name: string, column: Column, rows: number): Work<Candidate> {
  const { texts, kinds } = column;
  const hasNumbers = kinds.subarray(0, rows).includes(NUMBER);
  const fraction = judgeFractions(column, hasNumbers ? rows : 0);
  const candidate: Candidate = { name, column, telling: fraction.example };
  for (const mark of ['point', 'comma'] as const) {
    let fits = mark === 'point' || fraction.couldBeThousands;
    let numbers = hasNumbers;
    const values = new Float64Array(texts.size);
    yield* inSteps(DOING, texts.size, (from, to) => {
      for (let id = from; id < to && fits; id++) {
        const text = texts.get(id);
        values[id] = spelledNumber(text, mark);
        if (Number.isNaN(values[id])) fits = isMissing(text);
        else {
          numbers = true;
          if (candidate.telling === undefined && /[.,]/.test(text)) candidate.telling = text;
        }
      }
    });
    // With no number beside it, NA may be Namibia.
    if (fits && numbers) candidate[mark] = values;
  }
  return candidate;
}

/** Plain numbers such as 1.234 were read with a decimal point, which may yet prove to mark thousands. */
function judgeFractions(column: Column, rows: number): { example?: string; couldBeThousands: boolean } {
  let example: string | undefined;
  for (let row = nextFraction(column, 0, rows); row < rows; row = nextFraction(column, row + 1, rows)) {
    example = String(column.values[row]);
    if (!/^-?[1-9]\d{0,2}\.\d{3}$/.test(example)) return { example, couldBeThousands: false };
  }
  return { example, couldBeThousands: true };
}

function nextFraction({ kinds, values }: Column, from: number, rows: number): number {
  let row = from;
  while (row < rows && (Math.floor(values[row]!) === values[row] || kinds[row] !== NUMBER)) row++;
  return row;
}

/** As text, but what marks a missing number is still null, so that the column can be added up. */
function keepAsCodes(column: Column, from: number, to: number, numbers: Float64Array): void {
  const { kinds, values } = column;
  for (let row = from; row < to; row++) {
    if (kinds[row] === NUMBER) kinds[row] = DIGITS;
    else if (kinds[row] === TEXT && Number.isNaN(numbers[values[row]!])) {
      column.keepSpelling(row, values[row]!);
      kinds[row] = NULL;
    }
  }
}

function retype(
  column: Column,
  from: number,
  to: number,
  numbers: Float64Array | undefined,
  mark: DecimalMark,
): void {
  const { kinds, values } = column;
  for (let row = from; row < to; row++) {
    const value = values[row]!;
    if (kinds[row] === NUMBER) {
      if (!numbers) kinds[row] = DIGITS;
      else values[row] = plainUnder(mark, value);
      if (values[row] !== value) column.keepSpelling(row, column.texts.add(String(value)));
    } else if (kinds[row] === TEXT && numbers) {
      column.keepSpelling(row, value);
      values[row] = numbers[value]!;
      kinds[row] = Number.isNaN(values[row]) ? NULL : NUMBER;
    }
  }
}
