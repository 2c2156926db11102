import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { totalCall, tryLiteral } from '../calls';
import { decimalOf, decimalText, rescale } from '../decimal';
import { checkLength, LimitReached } from '../failure';
import { bitsOf } from '../numbers';
import { operandsOf } from '../operands';
import { ownLimit } from '../syntax';
import { textWriter } from '../to-text';
import { isFloating, isInteger, isNumeric, STRING, typeText } from '../types';
import { special, type Definition } from './define';

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([a-zA-Z%]?)/g;

interface Argument {
  value: Value;
  type: FieldType | undefined;
  write(value: Value): string;
}

function checkFormat(format: string): void {
  for (const [whole, , flags, width = 0, precision = 0, letter] of format.matchAll(SPECIFIER)) {
    if (/[#(<]/.test(flags!) || /[aAcCEgGhHtT]/.test(letter!) || Number(precision) > 100)
      throw new LimitReached(`PRINTF with ${whole}`);
    checkLength(Number(width));
  }
}

/** Undefined where Java's formatter does not take the type. */
function digitsOf(letter: string, { value, type }: Argument, precision = 6): string | undefined {
  if ('dxXo'.includes(letter) && (type ? isInteger(type) : Number.isInteger(value))) {
    const integer = BigInt(value as number);
    return letter === 'd'
      ? String(integer)
      : BigInt.asUintN(bitsOf(type) ?? 64, integer).toString(letter === 'o' ? 8 : 16);
  }
  if (!'fe'.includes(letter) || !(type ? isFloating(type) : typeof value === 'number')) return undefined;
  if (typeof value === 'string') return value;
  if (letter === 'e') return (value as number).toExponential(precision).replace(/(?<=e.)\d$/, '0$&');
  const size = Math.abs(type?.kind === 'FLOAT' ? Math.fround(value as number) : (value as number));
  return ((value as number) < 0 ? '-' : '') + decimalText(rescale(decimalOf(size), precision));
}

function converted(
  letter: string,
  flags: string,
  width: number,
  argument: Argument,
  precision?: number,
): string | undefined {
  const { value } = argument;
  if (/b/i.test(letter)) return String(value !== null && value !== false);
  if (value === null || /s/i.test(letter))
    return (value === null || typeof value === 'boolean' ? String(value) : argument.write(value)).slice(
      0,
      precision,
    );
  const written = digitsOf(letter, argument, precision);
  if (written === undefined) return undefined;
  const sign = written.startsWith('-') ? '-' : (/[+ ]/.exec(flags)?.[0] ?? '');
  const plain = written.replace(/^-/, '');
  const digits = flags.includes(',')
    ? plain.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
    : plain;
  return sign + (flags.includes('0') ? digits.padStart(width - sign.length, '0') : digits);
}

/** NULL where the format does not fit the values. */
function printf(format: string, values: readonly Argument[]): Value {
  checkFormat(format);
  let [next, length, fits] = [0, 0, true];
  const text = format.replace(
    SPECIFIER,
    (
      _,
      nth: string | undefined,
      flags: string,
      width = '0',
      precision: string | undefined,
      letter: string,
    ) => {
      if (letter === '%' || letter === 'n') return letter === 'n' ? '\n' : '%';
      const argument = values[nth ? Number(nth) - 1 : next++];
      const shown =
        argument && letter
          ? converted(letter, flags, Number(width), argument, precision ? Number(precision) : undefined)
          : undefined;
      fits &&= shown !== undefined;
      const cased = /[A-Z]/.test(letter) ? shown?.toUpperCase() : shown;
      const padded = (cased ?? '')[flags.includes('-') ? 'padEnd' : 'padStart'](Number(width));
      checkLength((length += padded.length));
      return padded;
    },
  );
  return fits ? text : null;
}

export const PRINTF: Definition = special(
  'PRINTF(format, a, b, …)',
  "The values in a format of Java's, with %s, %d, %x, %o, %f, %e and %b. NULL if they do not fit it.",
  (call) => {
    const operands = operandsOf(call, 'text any*');
    const types = operands.slice(1).map(({ type }: Expression) => type);
    const odd = types.find(
      (type) => type && !isNumeric(type) && type.kind !== 'STRING' && type.kind !== 'BOOLEAN',
    );
    if (odd) throw ownLimit(call, `PRINTF on ${typeText(odd)}`, 'Cast it to STRING.');
    tryLiteral(call, 0, checkFormat);
    return totalCall('PRINTF', STRING, operands, ({ zone }) => {
      const writers = types.map((type) => textWriter(type, zone));
      return (format: string | null, ...values: Value[]) =>
        format === null
          ? null
          : printf(
              format,
              values.map((value, at) => ({ value, type: types[at], write: writers[at]! })),
            );
    });
  },
);
