import { BadInput } from '../base/problem';
import type { AggregateName, Aggregates } from '../schema/aggregates';
import { fieldCode, type Code } from './expressions';
import { chained } from './java';
import { loose, type RecordType, type Scalar } from './types';

const KINDS: Record<AggregateName, string> = {
  count: 'COUNT',
  sum: 'SUM',
  avg: 'AVG',
  min: 'MIN',
  max: 'MAX',
  first: 'FIRST',
  last: 'LAST',
  countDistinct: 'COUNT_DISTINCT',
};

function resultType(fn: AggregateName, of: Scalar): Scalar {
  if (fn === 'count' || fn === 'countDistinct') return 'Long';
  if (fn === 'sum' || fn === 'avg') return 'Double';
  // Quoted digits give a number.
  return of === 'String' && (fn === 'min' || fn === 'max') ? 'Json' : of;
}

/** The aggregate function, and each of its results as Java on a variable `results`. The key's values come first. */
export function aggregatesCode(
  { id: node, settings: { aggregates: specs } }: { id: string; settings: { aggregates: Aggregates } },
  type: RecordType,
  key: readonly Code[] = [],
): { code: string; results: Code[] } {
  const parts = [
    ...key.map((part) => ({ call: `with(Kind.KEY, row -> ${part.text})`, type: loose(part.type) })),
    ...specs.map(({ fn, field }, index) => {
      if (fn === 'sql') {
        throw new BadInput({
          node,
          setting: ['aggregates', index, 'fn'],
          message:
            'Tidemark does not write SQL aggregates in Java, so this does not export. Choose another function.',
        });
      }
      const operand = fieldCode(type, field ?? '');
      return {
        call: fn === 'count' ? 'withCount()' : `with(Kind.${KINDS[fn]}, row -> ${operand.text})`,
        type: resultType(fn, loose(operand.type)),
      };
    }),
  ];
  return {
    code: chained(
      `new Aggregates<${type.name}>()`,
      parts.map((part) => part.call),
    ),
    results: parts.map((part, index) => ({
      text: `results[${index}].result()`,
      type: part.type,
      untyped: true,
    })),
  };
}
