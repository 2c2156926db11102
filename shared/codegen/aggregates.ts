import { asNumber } from '../base/values';
import type { AggregateName, Aggregates } from '../schema/aggregates';
import type { RunInput } from '../trace/run-input';
import { fieldCode, mayBeLong, type Code } from './expressions';
import { chained } from './java';
import { onlyInSql } from './refusals';
import { loose, type RecordType, type Scalar } from './types';

/** Whether a field's ordinary numbers may add up to a long one. Like its type, that is told from the sources' rows. */
function mayOutgrow({ sources }: RunInput, field: string): boolean {
  let total = 0;
  for (const { table, order } of sources.values()) {
    const read = table.reader(field);
    if (read) for (const row of order) total += Math.abs(asNumber(read(row)) ?? 0);
  }
  return total > Number.MAX_SAFE_INTEGER;
}

function resultType(fn: AggregateName, operand: Code, outgrows: boolean): Scalar {
  if (fn === 'count' || fn === 'countDistinct') return 'Long';
  if (fn === 'sum' || fn === 'avg') return mayBeLong(operand) || outgrows ? 'Json' : 'Double';
  // Quoted digits give a number.
  return mayBeLong(operand) && (fn === 'min' || fn === 'max') ? 'Json' : loose(operand.type);
}

/** The aggregate function, and each of its results as Java on a variable `results`. The key's values come first. */
export function aggregatesCode(
  run: RunInput,
  { id: node, settings: { aggregates: specs } }: { id: string; settings: { aggregates: Aggregates } },
  type: RecordType,
  key: readonly Code[] = [],
): { code: string; results: Code[] } {
  const parts = [
    ...key.map((part) => ({ call: `with(Folds.key(), row -> ${part.text})`, type: loose(part.type) })),
    ...specs.map(({ fn, field }, index) => {
      if (fn === 'sql') {
        throw onlyInSql({ id: node }, 'Tidemark does not write SQL aggregates in Java.', [
          'aggregates',
          index,
          'fn',
        ]);
      }
      const operand = fieldCode(type, field ?? '');
      return {
        call: `with(Folds.${fn}(), row -> ${fn === 'count' ? '1' : operand.text})`,
        type: resultType(fn, operand, fn === 'sum' && mayOutgrow(run, field!)),
      };
    }),
  ];
  return {
    code: chained(
      `new Aggregates<${type.name}>()`,
      parts.map((part) => part.call),
    ),
    results: parts.map((part, index) => ({
      text: `results[${index}]`,
      type: part.type,
      untyped: true,
    })),
  };
}
