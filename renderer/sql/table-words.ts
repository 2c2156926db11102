import { count, list } from '../../shared/base/words';
import { valueAt } from '../../shared/schema/edits';
import { nameOf, type Pipeline, type PipelineNode } from '../../shared/schema/pipeline';
import { fileName } from '../files/paths';

export function isMadeUp({ madeUp, file, events }: PipelineNode): boolean {
  return madeUp !== undefined && file === undefined && events === undefined;
}

/** Flink makes up the rows of a datagen table too, so that has no dump. */
export function needsFile(table: PipelineNode): boolean {
  return isMadeUp(table) && valueAt(table.madeUp, ['asDeclared']) !== true;
}

/** Where a table's rows come from. */
export function rowsInWords({ file, events }: PipelineNode): string {
  if (typeof file === 'string') return fileName(file);
  return Array.isArray(events) ? count(events.length, 'inline row') : 'Made-up rows';
}

/** The rows that `ran` had in the sources that have another file `now`. Undefined if there are none such. */
export function formerRows(ran: Pipeline, now: Pipeline): string | undefined {
  const words = ran.nodes
    .filter(
      ({ id, type, file }) =>
        type === 'source' && now.nodes.some((node) => node.id === id && node.file !== file),
    )
    .map((node) => (isMadeUp(node) || node.generate !== undefined ? 'made-up rows' : rowsInWords(node)));
  return words.length > 0 ? list([...new Set(words)], 'and', 3) : undefined;
}

/** "Page-Views (1).jsonl" gives " page views 1 jsonl ". */
const wordsIn = (name: string): string =>
  ` ${name
    .toLowerCase()
    .match(/\p{L}+|\p{N}+/gu)
    ?.join(' ')} `;

/** The table that reads a file of this name already, or whose name is in it. "order_items.csv" is not of `order`. */
export function tableNamedBy(file: string, tables: readonly PipelineNode[]): PipelineNode | undefined {
  const readers = tables.filter((table) => table.file !== undefined && rowsInWords(table) === file);
  if (readers.length === 1) return readers[0];
  const wordsOf = (table: PipelineNode): string => wordsIn(nameOf(table));
  const named = tables.filter((table) => wordsIn(file.replace(/\.[^.]*$/, '')).includes(wordsOf(table)));
  const whole = named.filter((table) => named.every((other) => wordsOf(table).includes(wordsOf(other))));
  return whole.length === 1 ? whole[0] : undefined;
}
