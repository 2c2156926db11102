import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration';
import { literalOf, type Expression } from '../tree';
import { millisOf, parseDate, parseTime, parseTimestamp, dateValue, timeValue } from './calendar';
import { decimalValue, integerValue, parseDecimal } from './decimal';
import { ownLimit, refusalAt, type Syntax } from './syntax';
import { BIGINT, BOOLEAN, DATE, DOUBLE, INT, INTERVAL, INTERVAL_MONTHS, MAX_PRECISION, TIME } from './types';

type Literal = Extract<Syntax, { kind: 'literal' }>;

function numberOf(syntax: Literal): Expression {
  const { text } = syntax;
  const tooLarge = (): Error => refusalAt(syntax, 'This number is out of range for Flink.');
  if (/e/i.test(text)) {
    if (Number.isFinite(Number(text))) return literalOf(Number(text), DOUBLE);
    throw tooLarge();
  }
  const precision = text.replace(/\D/g, '').length;
  const decimal = parseDecimal(text);
  if (!decimal || precision > MAX_PRECISION) throw tooLarge();
  const { units, scale } = decimal;
  if (scale > 0) return literalOf(decimalValue(decimal), { kind: 'DECIMAL', precision, scale });
  if (BigInt.asIntN(64, units) !== units) throw tooLarge();
  return literalOf(integerValue(units), BigInt.asIntN(32, units) === units ? INT : BIGINT);
}

function timeOf(syntax: Literal): Expression {
  const { form, text } = syntax;
  const [day, time, ...rest] = form === 'TIME' ? [undefined, text] : text.split(' ');
  const date = day !== undefined && /^\d+-\d+-\d+$/.test(day) ? parseDate(day) : undefined;
  const clock = time !== undefined && /:.*:/.test(time) && rest.length === 0 ? parseTime(time) : undefined;
  if (form === 'DATE' && date !== undefined && time === undefined) return literalOf(dateValue(date), DATE);
  if (form === 'TIME' && clock !== undefined) return literalOf(timeValue(clock), TIME);
  const wall = form === 'TIMESTAMP' && date !== undefined && (time === undefined || clock !== undefined);
  const precision = text.split('.')[1]?.length ?? 0;
  if (wall && parseTimestamp(text) !== undefined)
    return literalOf(date + (clock ?? 0), { kind: 'TIMESTAMP', precision });
  const example = form === 'DATE' ? '2026-03-14' : form === 'TIME' ? '22:58:05' : '2026-03-14 22:58:05';
  throw refusalAt(syntax, `This is no ${form}. Write one that exists, as in ${form} '${example}'.`);
}

export function resolveLiteral(syntax: Literal): Expression {
  const { form, text } = syntax;
  if (form === 'NULL') return literalOf(null, { kind: 'NULL' });
  if (form === 'BOOLEAN') return literalOf(text === 'UNKNOWN' ? null : text === 'TRUE', BOOLEAN);
  if (form === 'TEXT') return literalOf(text, { kind: 'STRING', length: text.length, fixed: true });
  return form === 'NUMBER' ? numberOf(syntax) : timeOf(syntax);
}

/** Each unit's size, and the sign that stands before it when it follows a larger one. */
const MONTH_UNITS: Record<string, [size: number, sign: string]> = { YEAR: [12, ''], MONTH: [1, '-'] };
const TIME_UNITS: typeof MONTH_UNITS = {
  DAY: [DAY, ''],
  HOUR: [HOUR, ' '],
  MINUTE: [MINUTE, ':'],
  SECOND: [SECOND, ':'],
};
/** Flink 2.2 really does take INTERVAL '1' WEEK as an hour, and '1' QUARTER as a month. */
const MISREAD: Readonly<Record<string, string>> = { WEEK: 'HOUR', QUARTER: 'MONTH' };

export function resolveInterval(syntax: Extract<Syntax, { kind: 'interval' }>): Expression {
  const { text, precision = 2 } = syntax;
  const unit = MISREAD[syntax.unit] ?? syntax.unit;
  const table = unit in MONTH_UNITS ? MONTH_UNITS : TIME_UNITS;
  const names = Object.keys(table);
  const used = names.slice(names.indexOf(unit), names.indexOf(syntax.toUnit ?? unit) + 1);
  if (syntax.toUnit && used.length < 2)
    throw refusalAt(syntax, `There is no interval of ${syntax.unit} TO ${syntax.toUnit}.`);

  const signs = used.map((name, at) => (at === 0 ? '' : table[name]![1]));
  const fraction = used.at(-1) === 'SECOND' ? '(?:\\.(\\d*))?' : '';
  const match = new RegExp(`^[+-]?${signs.map((sign) => `${sign}(\\d+)`).join('')}${fraction}$`).exec(text);
  const amounts = used.map((_, at) => Number(match?.[at + 1]));
  const sizes = used.map((name) => table[name]![0]);
  if (!match || amounts.some((amount, at) => at > 0 && amount * sizes[at]! >= sizes[at - 1]!)) {
    const example = signs.map((sign) => (sign ? `${sign}05` : '1')).join('');
    const units = syntax.toUnit ? `${syntax.unit} TO ${syntax.toUnit}` : syntax.unit;
    throw refusalAt(syntax, `Flink cannot read this amount. Write it as in INTERVAL '${example}' ${units}.`);
  }
  const digits = String(amounts[0]).length;
  if (table === TIME_UNITS && Math.max(digits, precision) > 3) {
    const cure = unit === 'DAY' ? "Multiply it, as in INTERVAL '1' DAY * 1000." : 'Use a larger unit.';
    throw refusalAt(syntax, `Flink takes at most 3 digits in an interval of ${syntax.unit}. ${cure}`);
  }
  if (digits > precision) {
    const message = `${syntax.unit} holds ${precision} digits here, and this has ${digits}. Write ${syntax.unit}(${digits}), or use a larger unit.`;
    throw refusalAt(syntax, message);
  }
  const length = amounts.reduce(
    (sum, amount, at) => sum + amount * sizes[at]!,
    millisOf(match[used.length + 1]),
  );
  if (!Number.isSafeInteger(length)) throw ownLimit(syntax, 'an interval of more than 250,000 years');
  return literalOf(
    text.startsWith('-') ? 0 - length : length,
    table === MONTH_UNITS ? INTERVAL_MONTHS : INTERVAL,
  );
}
