import { quote } from '../../base/words';
import type { InputNote } from '../events';
import { descendants, type Column } from '../table/column';

/** What a decoder gives for a byte that means nothing in its encoding. */
const UNKNOWN = '\ufffd';
const MOST_TRIED = 100;

/** Another text of the column that a damaged one may have been. */
function twinOf(damaged: string, { texts }: Column): string | undefined {
  const pieces = damaged.split(/\ufffd+/).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`^${pieces.join('[^ -~\\ufffd]{1,3}')}$`);
  for (let id = 0; id < Math.min(texts.size, 10_000); id++)
    if (pattern.test(texts.get(id))) return texts.get(id);
  return undefined;
}

/** It matters most where such a byte makes two keys of one. */
export function strayByteNotes(root: Column, placeOf: (row: number) => string): InputNote[] {
  const found = [...descendants(root)]
    .flatMap(({ path, column }) => column.texts.including(UNKNOWN).map((id) => ({ path, column, id })))
    .slice(0, MOST_TRIED)
    .map((each) => {
      const text = each.column.texts.get(each.id);
      return { ...each, text, twin: text.length < 100 ? twinOf(text, each.column) : undefined };
    });
  const { path, column, id, text, twin } = found.find((each) => each.twin !== undefined) ?? found[0] ?? {};
  const row = column?.firstWithText(id!) ?? -1;
  if (row < 0) return [];
  const effect = twin === undefined ? '' : `, so it counts as another value than ${quote(twin)}`;
  const message = `${quote(path)} is ${quote(text)} in ${placeOf(row)}, where ${UNKNOWN} stands for a byte that is not in the file's encoding${effect}. Mend it there or, if the whole file has another encoding, set that.`;
  return [{ code: 'stray-bytes', severity: twin === undefined ? 'notice' : 'warning', message }];
}
