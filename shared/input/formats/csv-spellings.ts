import { asNumber } from '../../base/values';
import { quote } from '../../base/words';
import type { Work } from '../../base/work';
import type { InputNote } from '../events';
import { ADDITIVE, wordsOf } from '../guess';
import { inSteps } from '../steps';
import { NUMBER, type Column } from '../table/column';
import type { DecimalMark } from './numbers';

// 1.1 and 1.10 are one amount, but two versions. Only a column's name and its other cells can tell which it holds.

const DOING = 'Reading numbers';

const NAMED_AS_CODES = /\b(?:id|key|user|code|sku|version|ver|release|build|section|chapter|clause)$/;
const NAMED_AS_AMOUNTS =
  /\b(?:value|price|sum|balance|fee|tax|tip|discount|rate|percent|score|rating|weight|size|length|distance|speed|duration|latency|temp|temperature|reading|mag|magnitude|lat|latitude|lon|lng|longitude|ts|time|timestamp|ms|seconds|hours|kg|km|usd|eur|gbp)s?\b/;
/** A sign, or decimals that no version has: 0.05, 3.00, .5. */
const WRITTEN_AS_AMOUNT = /^[-+.]|\.0\d/;
/** 1.10 and 12e3 are other codes as numbers, unlike the 7.0 that a data frame makes of the id 7. */
const CHANGED_AS_NUMBER = /\.\d*[1-9]0+$|e/i;

export interface Spellings {
  /** Whether the column must stay text. */
  areCodes: boolean;
  note: InputNote;
}

/** For a column that reads as numbers, given the `numbers` of its texts. Undefined if their spelling says nothing more. */
export function* judgeSpellings(
  name: string,
  column: Column,
  rows: number,
  numbers: Float64Array,
  mark: DecimalMark,
): Work<Spellings | undefined> {
  const words = wordsOf(name);
  const isCode = NAMED_AS_CODES.test(words);
  const pair = yield* twoSpellings(column, rows, numbers, mark);
  if (!pair && !isCode) return undefined;
  const spelled = (test: (text: string) => boolean): string | undefined => {
    const id = numbers.findIndex((number, at) => !Number.isNaN(number) && test(column.texts.get(at)));
    return id < 0 ? undefined : column.texts.get(id);
  };
  const changed = pair?.[0] ?? spelled((text) => CHANGED_AS_NUMBER.test(text));
  if (changed === undefined) return undefined;

  const looksLikeAmounts = (): boolean =>
    ADDITIVE.test(words) ||
    NAMED_AS_AMOUNTS.test(words) ||
    spelled((text) => WRITTEN_AS_AMOUNT.test(text)) !== undefined ||
    column.values.some((value, row) => column.kinds[row] === NUMBER && WRITTEN_AS_AMOUNT.test(String(value)));
  // Text with a currency, a comma or a thousands mark would count as a number nowhere.
  const canBeText = mark === 'point' && spelled((text) => asNumber(text) === undefined) === undefined;
  const areCodes = canBeText && (isCode || !looksLikeAmounts());
  if (!areCodes && !pair) return undefined;
  const has = `${quote(name)} has ${pair ? `both ${quote(pair[0])} and ${quote(pair[1])}` : quote(changed)}`;
  const message = areCodes
    ? `${has}, so it is read as text, which keeps ${pair ? 'them apart' : `that apart from ${asNumber(changed)}`}. If these are amounts, map it with number().`
    : `${has}. It is read as numbers, so as a key or in a comparison the two are the same.`;
  return { areCodes, note: { code: 'number-spellings', severity: 'notice', message } };
}

/** Two cells that differ, and are the same number. */
function* twoSpellings(
  { kinds, values, texts }: Column,
  rows: number,
  numbers: Float64Array,
  mark: DecimalMark,
): Work<[string, string] | undefined> {
  const idOf = new Map<number, number>();
  let pair: [string, string] | undefined;
  yield* inSteps(DOING, numbers.length, (from, to) => {
    for (let id = from; id < to && !pair; id++) {
      if (Number.isNaN(numbers[id])) continue;
      const other = idOf.get(numbers[id]!);
      if (other === undefined) idOf.set(numbers[id]!, id);
      else if (texts.get(other) !== texts.get(id)) pair = [texts.get(other), texts.get(id)];
    }
  });
  if (idOf.size === 0) return undefined;
  yield* inSteps(DOING, rows, (from, to) => {
    for (let row = from; row < to && !pair; row++) {
      const value = values[row]!;
      if (kinds[row] !== NUMBER) continue;
      const id = idOf.get(plainUnder(mark, value));
      if (id !== undefined) pair = [String(value), texts.get(id)];
    }
  });
  return pair;
}

/** A plain number such as 1.234 was read with a decimal point. Beside decimal commas, that marks thousands. */
export function plainUnder(mark: DecimalMark, number: number): number {
  return mark === 'comma' && !Number.isInteger(number) ? Math.round(number * 1000) : number;
}
