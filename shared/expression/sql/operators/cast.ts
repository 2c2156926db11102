import { isTimestamp, type FieldType } from '../../../schema/field-type';
import { callOf, literalOf } from '../../tree';
import { castOf, type Resolver } from '../calls';
import { isCastable } from '../casts';
import { refusalAt } from '../syntax';
import { isNested, isNumeric, sameType, STRING, TIME, typeText } from '../types';

function cureFor(from: FieldType, to: FieldType): string {
  if (isNumeric(from) && isTimestamp(to))
    return ' Write TO_TIMESTAMP_LTZ(x, 3) for milliseconds, or with 0 for seconds.';
  if (isTimestamp(from) && isNumeric(to)) return ' Write UNIX_TIMESTAMP(CAST(t AS STRING)) for seconds.';
  return from.kind === 'STRING' && isNested(to) ? ' SPLIT, STR_TO_MAP and JSON_QUERY take text apart.' : '';
}

const cast: Resolver = (call) => {
  let operand = call.operands[0]!;
  // Flink's planner keeps no fraction of a second in a TIME.
  const type = call.target!.kind === 'TIME' ? TIME : call.target!;
  const from = operand.type;
  if (from && !isCastable(from, type))
    throw refusalAt(call, `Flink cannot cast ${typeText(from)} to ${typeText(type)}.${cureFor(from, type)}`);
  if (sameType(from, type)) return operand;
  if (from?.kind === 'NULL') return literalOf(null, type);
  // It also skips a number's way through text.
  const inner = operand.kind === 'call' && operand.name === 'CAST' ? operand.operands[0] : undefined;
  if (call.name === 'CAST' && sameType(from, STRING) && isNumeric(inner?.type) && isNumeric(type))
    operand = inner!;
  const result = castOf(operand, type, call.name === 'TRY_CAST');
  return result === operand ? callOf('CAST', type, [operand], ([read]) => read!) : result;
};

export const CASTS: Readonly<Record<string, Resolver>> = { CAST: cast, TRY_CAST: cast };
