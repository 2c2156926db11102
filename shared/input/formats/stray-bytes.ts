import { quote } from '../../base/words';
import type { InputNote } from '../events';
import { descendants, type Column } from '../table/column';

/** Windows-1252 gives `Ã¼` and `â€™` for UTF-8, and only accents for the words of other scripts. */
const GARBLED = /(?:[Â-Å]|[à-ï][^\0-\x7fÀ-ÿ])[^\0-\x7fÀ-ÿ]|(?=([^\0-\x7f])(?!\1))[^\0-\x7f]{5}/; // oxlint-disable-line no-control-regex
const MOST_TRIED = 100;

/** Another text of the column that a damaged one may have been. */
function twinOf(damaged: string, { texts }: Column): string | undefined {
  const pieces = damaged.split(/\ufffd+/).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`^${pieces.join('[^ -~\\ufffd]{1,3}')}$`);
  for (let id = 0; id < Math.min(texts.size, 10_000); id++)
    if (pattern.test(texts.get(id))) return texts.get(id);
  return undefined;
}

function textsLike(
  pattern: RegExp,
  root: Column,
): { path: string; column: Column; id: number; text: string }[] {
  return [...descendants(root)]
    .flatMap(({ path, column }) =>
      column.texts.matching(pattern).map((id) => ({ path, column, id, text: column.texts.get(id) })),
    )
    .slice(0, MOST_TRIED);
}

/** Text in another encoding than its file's. It matters most where that makes two keys of one. */
export function strayByteNotes(
  root: Column,
  encoding: string,
  placeOf: (row: number) => string,
): InputNote[] {
  const isGarbled = encoding === 'windows-1252';
  const found = textsLike(isGarbled ? GARBLED : /\ufffd/, root).map((each) => ({
    ...each,
    twin: each.text.length < 100 && !isGarbled ? twinOf(each.text, each.column) : undefined,
  }));
  const { path, column, id, text, twin } = found.find((each) => each.twin !== undefined) ?? found[0] ?? {};
  const row = column?.firstWithText(id!) ?? -1;
  if (row < 0) return [];
  const effect = twin === undefined ? '' : `, so it counts as another value than ${quote(twin)}`;
  const cause = isGarbled
    ? 'which looks garbled: the file is read as Windows-1252'
    : `where \ufffd stands for a byte that is not in the file's encoding${effect}`;
  const message = `${quote(path)} is ${quote(text)} in ${placeOf(row)}, ${cause}. Mend it there or, if the whole file has another encoding, set that.`;
  return [
    { code: 'stray-bytes', severity: twin === undefined && !isGarbled ? 'notice' : 'warning', message },
  ];
}
