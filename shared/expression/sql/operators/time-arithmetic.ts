import { DAY } from '../../../base/duration';
import type { Value } from '../../../base/values';
import { INSTANT, isTimestamp, type FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { addMonths, checkTime, wallReader, wallWriter } from '../calendar';
import { coerced, strictCall, type Call } from '../calls';
import { refusalAt } from '../syntax';
import { BIGINT, isInteger, isInterval, isTemporal, typeText } from '../types';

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
