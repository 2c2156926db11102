import { descendants, NULL, NUMBER, TEXT, type Column } from '../table/column';

const NOT_FINITE = /^(?:NaN|-?Infinity)$/;

/**
 * Decoding keeps NaN and the infinities as text, which a declared DOUBLE reads back. For any other source they
 * become null, as in a JSON file. False if there are none.
 */
export function settleNotFinite(root: Column, keeps: boolean): boolean {
  const columns = [...descendants(root)].filter(
    ({ column: { texts, kinds } }) =>
      texts.size > 0 && texts.size <= 3 && allNotFinite(texts) && kinds.includes(NUMBER),
  );
  for (const { column } of keeps ? [] : columns)
    column.kinds.set(column.kinds.map((kind) => (kind === TEXT ? NULL : kind)));
  return columns.length > 0;
}

function allNotFinite(texts: Column['texts']): boolean {
  return Array.from({ length: texts.size }, (_, id) => texts.get(id)).every((text) => NOT_FINITE.test(text));
}
