import { readField, type FieldReader, type Row } from '../../base/values';
import type { BytesParser, FileFacts, Table, Tombstone } from '../events';
import { descendants, TEXT, type Column } from './column';
import type { Places } from './places';
import { INTERNED } from './text-pool';

export interface TableParts {
  /** Its children are the fields of a row. */
  root: Column;
  length: number;
  tombstones?: readonly Tombstone[];
  /** The fields that have no column, and lie in the `rest` of one. */
  rare?: ReadonlySet<string>;
  places?: Places;
  file?: FileFacts;
}

export class ColumnTable implements Table {
  readonly length: number;
  readonly fields: readonly string[];
  readonly width: number;
  readonly tombstones: readonly Tombstone[];
  readonly file?: FileFacts;
  /** By dotted path. `{"a.b": 1}` and `{"a": {"b": 1}}` share one; the flatter comes first. */
  private readonly columns = new Map<string, Column[]>();
  /** The columns that have a rest, each with what the paths in that start with. */
  private readonly rests: { prefix: string; column: Column }[];

  constructor(readonly parts: TableParts) {
    const { root, rare = [] } = parts;
    this.length = parts.length;
    this.tombstones = parts.tombstones ?? [];
    this.file = parts.file;
    const found = [...descendants(root)];
    const leaves = found.filter(
      ({ column }) => column.isLeaf || (column.children.size === 0 && !column.rest),
    );
    this.fields = [...new Set([...leaves.map(({ path }) => path), ...rare])];
    this.width = found.length;
    this.rests = [
      { prefix: '', column: root },
      ...found.map(({ path, column }) => ({ prefix: `${path}.`, column })),
    ].filter(({ column }) => column.rest);
    for (const { path, column } of found.toSorted((a, b) => a.depth - b.depth)) {
      this.columns.set(path, [...(this.columns.get(path) ?? []), column]);
    }
  }

  reader(field: string): FieldReader | undefined {
    const columns = this.find(field);
    if (!columns) return this.rareReader(field);
    const only = columns[0]!;
    if (columns.length === 1) return (row) => only.get(row);
    return (row) => columns.find((column) => column.has(row))?.get(row) ?? null;
  }

  numbers(field: string): Float64Array | undefined {
    return this.find(field)?.[0]!.numbers(this.length);
  }

  textIds(field: string): ((row: number) => number) | undefined {
    const only = this.only(field);
    if (!only) return undefined;
    const { kinds, values } = only;
    return (row) => (kinds[row] === TEXT && values[row]! < INTERNED ? values[row]! | 0 : -1);
  }

  parser(field: string, parse: BytesParser): ((row: number) => number) | undefined {
    const only = this.only(field);
    if (!only) return undefined;
    const { kinds, values, texts } = only;
    return (row) => (kinds[row] === TEXT ? texts.parsed(values[row]! | 0, parse) : NaN);
  }

  within(field: string): Table | undefined {
    const root = this.only(field);
    return root?.holdsObjects() ? new ColumnTable({ root, length: this.length, rare: new Set() }) : undefined;
  }

  spelled(field: string): FieldReader | undefined {
    const only = this.only(field);
    return only && ((row) => only.spelled(row));
  }

  row(index: number): Row {
    return this.parts.root.object(index);
  }

  place(index: number): string {
    return this.parts.places?.ofRow(index, this.length) ?? `row ${index + 1}`;
  }

  private only(field: string): Column | undefined {
    const columns = this.find(field);
    return columns?.length === 1 ? columns[0] : undefined;
  }

  /** A file's header matches in any letter case. */
  private find(field: string): Column[] | undefined {
    const exact = this.columns.get(field);
    if (exact || !this.file?.cells) return exact;
    const wanted = field.normalize().toLowerCase();
    const name = this.fields.find((other) => other.toLowerCase() === wanted);
    return name === undefined ? undefined : this.columns.get(name);
  }

  private rareReader(field: string): FieldReader | undefined {
    const holders = this.rests.filter(({ prefix }) => field.startsWith(prefix));
    if (holders.length === 0) return undefined;
    const last = JSON.stringify(field.split('.').at(-1)).slice(1);
    const read = (row: number): ReturnType<typeof readField> => {
      for (const { prefix, column } of holders) {
        const rest = column.restIn(row, last);
        const value = rest && readField(rest, field.slice(prefix.length));
        if (value !== undefined) return value;
      }
      return undefined;
    };
    let first = 0;
    if (!this.parts.rare!.has(field)) while (first < this.length && read(first) === undefined) first++;
    return first < this.length ? (row) => read(row) ?? null : undefined;
  }
}
