import { columnsIn, type Relation, type Term } from '../resolve/relation';
import { castTo } from '../resolve/terms';

type IsShared = (relation: Relation) => boolean;

/** A SELECT without the OVER beneath it, if the `used` columns need none of its results. */
function pruned(relation: Relation, used: readonly number[], isShared: IsShared): Relation | undefined {
  if (relation.kind !== 'project' || isShared(relation.input)) return undefined;
  const { input, terms } = relation;
  const read = [...new Set(used.flatMap((column) => columnsIn(terms[column]!)))];
  if (input.kind !== 'over') {
    const inner = pruned(input, read, isShared);
    return inner && { ...relation, input: inner };
  }
  const isResult = (column: number): boolean => column >= input.input.columns.length;
  if (read.some(isResult)) return undefined;
  const kept = (term: Term): Term =>
    columnsIn(term).some(isResult) ? castTo({ pieces: ['NULL'], type: { kind: 'NULL' } }, term.type) : term;
  return { ...relation, input: input.input, terms: terms.map(kept) };
}

/**
 * Flink merges a SELECT with those directly beneath it, and so drops an OVER whose results the outer one does not
 * take, with its waiting and its late rows.
 */
export function withoutUnusedOver(relation: Relation, isShared: IsShared): Relation {
  if (relation.kind !== 'aggregate')
    return (
      pruned(
        relation,
        relation.columns.map((_, index) => index),
        isShared,
      ) ?? relation
    );
  const { input, time, keys, calls } = relation;
  if (time === undefined || isShared(input)) return relation;
  return {
    ...relation,
    input: pruned(input, [time, ...[...keys, ...calls].flatMap(columnsIn)], isShared) ?? input,
  };
}
