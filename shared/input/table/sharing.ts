import type { FileFacts, Table } from '../events';
import { Column, type SharedColumn } from './column';
import { ColumnTable, type TableParts } from './column-table';
import { Places } from './places';

/** A table as a plain value, for another thread. Its large arrays lie in shared memory, so posting it copies none. */
export interface SharedTable extends Pick<TableParts, 'length' | 'tombstones' | 'rare'> {
  root: SharedColumn;
  /** Posting it keeps its fields, and drops its methods. */
  places: object | undefined;
  file: Omit<FileFacts, 'place'> | undefined;
}

/** Undefined unless it was read from a file or generated. */
export function shareTable(table: Table): SharedTable | undefined {
  if (!(table instanceof ColumnTable)) return undefined;
  const { root, places, file, ...plain } = table.parts;
  return { ...plain, root: root.share(), places, file: file && withoutPlace(file) };
}

export function sharedTable({ root, places: fields, file, ...plain }: SharedTable): Table {
  const places = fields && Object.assign(new Places(), fields);
  return new ColumnTable({
    ...plain,
    root: Column.from(root),
    places,
    file: file && { ...file, place: (at) => places!.name(at) },
  });
}

function withoutPlace({ place: _place, ...facts }: FileFacts): Omit<FileFacts, 'place'> {
  return facts;
}
