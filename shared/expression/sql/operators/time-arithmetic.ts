import { DAY } from '../../../base/duration';
import type { TextRange } from '../../../base/problem';
import type { Value } from '../../../base/values';
import { Zone } from '../../../base/zone';
import { INSTANT, isTimestamp, type FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { addMonths, checkTime, floorMod, wallReader, wallWriter } from '../calendar';
import { coerced, strictCall, type Call, type Resolver } from '../calls';
import { operandsOf } from '../operands';
import { refusalAt } from '../syntax';
import { BIGINT, INTERVAL, INTERVAL_MONTHS, isInteger, isInterval, isTemporal, typeText } from '../types';
import { comparisonOf } from './comparison';
import { allOf, anyOf } from './logic';

/** A date or a time, moved by an interval. A TIMESTAMP_LTZ moves as in UTC, whatever the session's zone. */
export function shifted(time: Expression, interval: Expression, direction: 1 | -1): Expression {
  const type = time.type!;
  const byMonths = interval.type!.kind === 'INTERVAL_MONTHS';
  const move = (wall: number, amount: number): number => {
    if (byMonths) return type.kind === 'TIME' ? wall : addMonths(wall, direction * amount);
    return checkTime(wall + direction * (type.kind === 'DATE' ? amount - (amount % DAY) : amount));
  };
  return strictCall(direction > 0 ? '+' : '-', type, [time, interval], ({ zone }) => {
    if (isTimestamp(type)) return move;
    const [read, write] = [wallReader(type, zone), wallWriter(type, zone)];
    return (value: Value, amount: number) => write(move(read(value), amount));
  });
}

export function scaled(interval: Expression, factor: Expression): Expression {
  const operands = [interval, factor.type ? factor : coerced(factor, BIGINT)];
  return strictCall(
    '*',
    interval.type,
    operands,
    () => (a: number, b: Value) => checkTime(a * Number(b)) + 0,
  );
}

/** The whole months from `b` to `a`, by Calcite's count. */
function monthsBetween(a: number, b: number): number {
  const [dayA, dayB] = [a - floorMod(a, DAY), b - floorMod(b, DAY)];
  const [early, late] = [new Date(Math.min(dayA, dayB)), new Date(Math.max(dayA, dayB))];
  const most =
    (late.getUTCFullYear() - early.getUTCFullYear()) * 12 + late.getUTCMonth() - early.getUTCMonth();
  const months =
    Math.sign(dayA - dayB) * (addMonths(early.getTime(), most) > late.getTime() ? most - 1 : most);
  return (addMonths(dayB, months) === dayA && a - dayA < b - dayB ? months - 1 : months) + 0;
}

/** `a` less `b`, as an interval. Both are dates or times. */
export function difference(at: TextRange, a: Expression, b: Expression, inMonths: boolean): Expression {
  const kinds = [a.type!.kind, b.type!.kind];
  if (kinds.includes('TIME') || (kinds.includes('TIMESTAMP_LTZ') && kinds[0] !== kinds[1]))
    throw refusalAt(
      at,
      `Flink cannot measure from ${typeText(b.type)} to ${typeText(a.type)}. Cast both to one type of timestamp.`,
    );
  return strictCall('-', inMonths ? INTERVAL_MONTHS : INTERVAL, [a, b], () => {
    const [readA, readB] = [a, b].map(({ type }) => wallReader(type!, Zone.named('UTC')));
    return (x: Value, y: Value) => (inMonths ? monthsBetween(readA!(x), readB!(y)) : readA!(x) - readB!(y));
  });
}

function cureFor(sign: string, a: FieldType | undefined, b: FieldType | undefined): string {
  if (sign === '-' && isTemporal(a) && (!b || isTemporal(b)))
    return 'Write TIMESTAMPDIFF(SECOND, earlier, later).';
  if (sign === '*' || sign === '/' || sign === '%')
    return 'An interval can only be multiplied, by a whole number.';
  return "A time can be moved by an interval, as in t + INTERVAL '5' SECOND.";
}

/** An operator with a date, a time or an interval on either side. */
export function timeArithmetic(call: Call): Expression {
  const { name: sign } = call;
  const [a, b] = call.operands as [Expression, Expression];
  // Sums and products may be written either way round.
  const [other, interval] = isInterval(b.type) || sign === '-' ? [a, b] : [b, a];
  const direction = sign === '+' ? 1 : -1;
  if (isInterval(interval.type) && (sign === '+' || sign === '-')) {
    if (!other.type) return shifted(coerced(other, INSTANT), interval, direction);
    if (isTemporal(other.type)) return shifted(other, interval, direction);
    if (other.type.kind === interval.type!.kind)
      return strictCall(sign, a.type, [a, b], () => (x: number, y: number) => checkTime(x + direction * y));
  }
  if (isInterval(interval.type) && sign === '*' && (!other.type || isInteger(other.type)))
    return scaled(interval, other);
  const [left, right] = [a, b].map(({ type }) => (type ? typeText(type) : 'a field'));
  throw refusalAt(call, `Flink cannot compute ${left} ${sign} ${right}. ${cureFor(sign, a.type, b.type)}`);
}

/** A period is two times, or a time and an interval. Gives its two ends. */
function endsOf(call: Call, index: number): [Expression, Expression] {
  const period = call.operands[index]!;
  if (period.kind !== 'call' || period.name !== 'ROW' || period.operands.length !== 2)
    throw refusalAt(call, 'Write this as (start, end) OVERLAPS (start, end). An end may be an interval.');
  const [start, end] = period.operands as [Expression, Expression];
  const place = call.places[index]!;
  const times = (operands: Expression[]): Expression[] =>
    operandsOf({ ...call, operands, places: [place, place] }, 'time*');
  const [from] = times([start]) as [Expression];
  return times([from, isInterval(end.type) ? shifted(from, end, 1) : end]) as [Expression, Expression];
}

export const TIME_OPERATORS: Readonly<Record<string, Resolver>> = {
  DIFFERENCE(call) {
    const [a, b] = operandsOf({ ...call, name: 'A difference with a unit' }, 'time time') as [
      Expression,
      Expression,
    ];
    return difference(call, a, b, /^(YEAR|QUARTER|MONTH)/.test(call.words[0]!.word));
  },
  OVERLAPS(call) {
    const [first, second] = [endsOf(call, 0), endsOf(call, 1)];
    // Each period has an end that is not before some end of the other.
    const reaches = (ends: Expression[], others: Expression[]): Expression =>
      anyOf(ends.flatMap((end) => others.map((other) => comparisonOf(call, '>=', end, other))));
    return allOf([reaches(first, second), reaches(second, first)]);
  },
};
