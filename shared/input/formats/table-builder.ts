import type { BadInput } from '../../base/problem';
import type { Row } from '../../base/values';
import { count, formatNumber } from '../../base/words';
import type { FileFacts, InputNote, Table, Tombstone } from '../events';
import { LIMITS } from '../limits';
import type { Separator } from '../separators';
import { descendants } from '../table/column';
import { ColumnTable } from '../table/column-table';
import { ColumnWriter } from '../table/column-writer';
import { Places } from '../table/places';
import { badFile, type ByteSource } from './format';
import { fillFolderFields, repeatedMessageNotes, unlikePartNotes } from './parts';
import { strayByteNotes } from './stray-bytes';

/** A file that starts with this many unreadable lines is not worth reading on. */
const HOPELESS = 1000;

/** Collects a file's rows, with the line of each and an account of the lines that gave none. */
export class TableBuilder {
  readonly columns = new ColumnWriter((message) =>
    badFile(
      { name: this.name },
      message,
      this.length > 0 ? this.places.ofRow(this.length - 1, this.length) : undefined,
    ),
  );
  readonly notes: InputNote[] = [];
  /** What the readers find out about the file. */
  readonly facts: Pick<
    FileFacts,
    'cells' | 'isDecoded' | 'keepsNotFinite' | 'kafkaClock' | 'highestPartition' | 'partitions' | 'outer'
  > = {
    highestPartition: -1,
  };
  /** The fields whose type says that they are epoch milliseconds. */
  readonly instants = new Set<string>();
  readonly numberTypes = new Map<string, string>();
  /** For a person to read. */
  format = '';
  separator: Separator = ',';
  length = 0;
  private readonly places = new Places();
  private readonly tombstones: Tombstone[] = [];
  private source?: ByteSource;
  private encoding = 'utf-8';
  private unreadable = 0;
  private firstUnreadable: { at: number; message: string; telling: boolean; ofValue: boolean } | undefined;

  constructor(private readonly name: string) {}

  /** Starts a file, or a part of one. `unit` is what the numbers given with its rows count. */
  begin(source: ByteSource, format: string, unit: 'line' | 'row', encoding = 'utf-8'): void {
    this.source = source;
    this.format = format;
    if (encoding !== 'utf-8') this.encoding = encoding;
    this.places.begin(this.nameOfPart(source), unit, this.length);
  }

  nameOfPart({ name }: ByteSource): string {
    return name.slice(this.name.length).replace(/^[\\/]/, '');
  }

  /** Starts a row and gives its index. */
  addRow(line: number): number {
    if (this.length >= this.columns.mostRows) {
      const most = `${formatNumber(this.columns.mostRows)} rows, the most that a file with ${this.columns.width} fields may have`;
      throw this.refusal(`The file has more than ${most}. Keep fewer rows or fields.`, line);
    }
    this.places.add(this.length, line);
    return this.length++;
  }

  addRecord(record: Row, line: number): void {
    this.columns.set(this.addRow(line), record);
  }

  addTombstone(kafka: Row, line: number): void {
    const tombstone = { before: this.length, at: this.places.at(line), kafka };
    if (this.tombstones.push(tombstone) <= LIMITS.tombstones) return;
    const most = `${formatNumber(LIMITS.tombstones)} tombstones, the most that a file may have`;
    throw this.refusal(`The file has more than ${most}. Keep fewer messages.`, line);
  }

  /** Each kind is told once. */
  note(code: string, severity: InputNote['severity'], message: string): void {
    if (!this.notes.some((note) => note.code === code)) this.notes.push({ code, severity, message });
  }

  /** Makes room for the rows that the rest of the part is likely to hold, which saves copying. */
  reserve(done: number): void {
    const { first } = this.places.parts.at(-1)!;
    const expected = Math.min(this.columns.mostRows, first + (this.length - first) / done);
    const rows = Math.ceil(Math.max(expected * 1.1, first * 2));
    for (const { column } of descendants(this.columns.root)) {
      // A field that the latest rows lack may never come again.
      if (!column.has(this.length - 1)) continue;
      if (column.kinds.length < expected) column.reserve(rows);
      column.texts.reserve(expected / this.length);
    }
  }

  /** For the last line of a Kafka dump, if it stops in the middle. The topic has no such message. */
  passCutLine(line: number): void {
    const message = `The dump ends in the middle of a message, as when its writer is stopped, so ${this.places.name(this.places.at(line))} was passed over.`;
    this.note('cut-dump', 'notice', message);
  }

  /**
   * A `telling` cause, such as a binary value, also explains the broken lines before it.
   * One `ofValue` lies in a Kafka message's own bytes, and not in what a tool wrote around them.
   */
  reject(line: number, message: string, { telling = false, ofValue = false } = {}): void {
    if (telling && this.length === 0 && !this.firstUnreadable?.telling) this.firstUnreadable = undefined;
    this.firstUnreadable ??= { at: this.places.at(line), message, telling, ofValue };
    if (++this.unreadable >= HOPELESS && this.length === 0) throw this.whyNoRows();
  }

  refusal(message: string, line?: number): BadInput {
    return line === undefined
      ? badFile(this.source!, message)
      : badFile({ name: this.name }, message, this.places.name(this.places.at(line)));
  }

  finish(): Table {
    const { root, rare } = this.columns;
    const { length, tombstones, places, facts, encoding, firstUnreadable: first } = this;
    if (length === 0) throw this.whyNoRows();
    const { parts } = places;
    const placeOf = (row: number): string => places.ofRow(row, length);
    const notes = [
      ...this.notes,
      ...unlikePartNotes(root, parts, length),
      ...strayByteNotes(root, encoding, placeOf),
    ];
    fillFolderFields(this.columns, parts, length);
    const file: FileFacts = {
      ...facts,
      name: this.name,
      format: [this.format, encoding !== 'utf-8' && encoding, parts.length > 1 && count(parts.length, 'part')]
        .filter(Boolean)
        .join(' · '),
      parts: parts.length,
      instants: this.instants,
      numberTypes: this.numberTypes,
      unreadable: this.unreadable,
      firstUnreadable: first && {
        place: places.name(first.at),
        message: first.message,
        ofDump: facts.kafkaClock !== undefined && !first.ofValue,
      },
      notes,
      place: (at) => places.name(at),
    };
    const table = new ColumnTable({ root, length, tombstones, rare, file, places });
    notes.push(...repeatedMessageNotes(table));
    return table;
  }

  private whyNoRows(): BadInput {
    const { firstUnreadable: first, name } = this;
    if (first) return badFile({ name }, first.message, this.places.name(first.at));
    if (this.tombstones.length > 0) return badFile({ name }, 'The file has only tombstones.');
    return badFile(
      { name },
      this.facts.partitions ? 'The capture has no messages.' : 'The file has no rows.',
    );
  }
}
