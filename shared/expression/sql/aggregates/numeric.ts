import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { ownLimit, refusalAt } from '../syntax';
import { BIGINT, DOUBLE, isInteger, isNumeric, MAX_PRECISION, typeText } from '../types';
import { combined, counting, derived, isOver, single, type Call, type Part, type Recipe } from './recipe';

const castTo = (x: Expression, type: FieldType): Expression => derived(`CAST(x AS ${typeText(type)})`, { x });

/** The call's first operand. One with no declared type is read as a DOUBLE. */
function numberIn({ syntax, operands: [x] }: Call): Expression {
  if (!x!.type) return castTo(x!, DOUBLE);
  if (isNumeric(x!.type)) return x!;
  throw refusalAt(
    syntax.operands[0]!,
    `${syntax.name} needs numbers, and this is ${typeText(x!.type)}. CAST it to a numeric type.`,
  );
}

/** A sum keeps its operand's type, and wraps around in it. Only a DECIMAL gets more digits. */
function summing(operand: Expression, type = operand.type!, restarts = false): Part {
  return {
    fold: { kind: 'sum', restarts },
    operand,
    type: type.kind === 'DECIMAL' ? { ...type, precision: MAX_PRECISION } : type,
  };
}

function meanType({ type }: Expression): FieldType {
  return type!.kind === 'DECIMAL'
    ? { kind: 'DECIMAL', precision: MAX_PRECISION, scale: Math.max(6, type!.scale) }
    : type!;
}

export function sum(call: Call): Recipe {
  return single(summing(numberIn(call), undefined, !isOver(call.place)));
}

export function average(call: Call): Recipe {
  const x = numberIn(call);
  // In an OVER, Flink rewrites it with a plain SUM. Elsewhere it adds up in a wider type.
  const total = isOver(call.place)
    ? summing(x)
    : x.type!.kind === 'FLOAT'
      ? summing(castTo(x, DOUBLE))
      : summing(x, isInteger(x.type) ? BIGINT : undefined);
  return combined(`CAST(total / n AS ${typeText(meanType(x))})`, { total, n: counting(x) });
}

/** Flink works these out from sums in the operand's own type, so those of integers are cut off and can overflow. */
export const spread =
  (of: 'population' | 'sample', as: 'variance' | 'deviation') =>
  (call: Call): Recipe => {
    const x = numberIn(call);
    const type = typeText(meanType(x));
    const total = `CAST(total AS ${type})`;
    const variance = `(squares - ${total} * ${total} / n) / ${of === 'sample' ? 'NULLIF(n - 1, 0)' : 'n'}`;
    return combined(`CAST(${as === 'variance' ? variance : `POWER(${variance}, 0.5)`} AS ${type})`, {
      squares: summing(derived('x * x', { x: castTo(x, meanType(x)) })),
      total: summing(x),
      n: counting(x),
    });
  };

export function percentile(call: Call): Recipe {
  const [, share, frequency] = call.syntax.operands;
  if (frequency || share!.kind !== 'literal' || share!.form !== 'NUMBER')
    throw ownLimit(frequency ?? share!, 'PERCENTILE of anything but one plain number, such as 0.95');
  const fraction = Number(share!.text);
  if (fraction < 0 || fraction > 1) throw refusalAt(share!, 'A percentile is from 0 to 1, such as 0.95.');
  return single({
    fold: { kind: 'percentile', fraction },
    operand: castTo(numberIn(call), DOUBLE),
    type: DOUBLE,
  });
}
