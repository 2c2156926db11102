import { readField, type FieldReader, type Row } from '../../base/values';
import type { Table, Tombstone } from '../events';

/** A table's rows with its tombstones back among them, in the order of the file. */
export class Messages {
  readonly length: number;
  /** A row of the table or, below 0, the complement of an index among its tombstones. */
  private readonly rows: Int32Array;
  private readonly marked?: FieldReader;

  constructor(readonly table: Table) {
    const { tombstones } = table;
    this.length = table.length + tombstones.length;
    this.rows = new Int32Array(this.length);
    for (let message = 0, row = 0; message < this.length; message++) {
      const next = message - row;
      this.rows[message] = tombstones[next]?.before === row ? ~next : row++;
    }
    this.marked = table.reader('kafka.tombstone');
  }

  isTombstone(message: number): boolean {
    const row = this.rows[message]!;
    return row < 0 || this.marked?.(row) === true;
  }

  /** Undefined if no message has the field. */
  reader(field: string): FieldReader | undefined {
    const read = this.table.reader(field);
    if (!read) return undefined;
    const { rows } = this;
    return (message) =>
      rows[message]! >= 0 ? read(rows[message]!) : (readField(this.row(message), field) ?? null);
  }

  row(message: number): Row {
    const kafka = this.tombstone(message)?.kafka;
    return kafka ? { kafka } : this.table.row(this.rows[message]!);
  }

  place(message: number): string {
    const tombstone = this.tombstone(message);
    return tombstone ? this.table.file!.place(tombstone.at) : this.table.place(this.rows[message]!);
  }

  private tombstone(message: number): Tombstone | undefined {
    const row = this.rows[message]!;
    return row < 0 ? this.table.tombstones[~row] : undefined;
  }
}
