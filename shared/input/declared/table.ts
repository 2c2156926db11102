import { asNumber, isRow, readField, type FieldReader, type Row } from '../../base/values';
import { evaluator } from '../../expression/evaluate';
import { casterOf } from '../../expression/sql/casts';
import { bitsOf } from '../../expression/sql/numbers';
import { INSTANT, isTimestamp, type FieldType } from '../../schema/field-type';
import type { FileFacts, Table } from '../events';
import { parseJson } from '../formats/json-text';
import type { SourceSettings } from '../source-settings';
import type { DeclaredColumn } from './columns';
import { decoderOf, timestampParser, type Decoder } from './decoders';
import { restorerOf } from './stored-numbers';

/** A declared column, and where it lies among the fields of the rows. */
export interface BoundColumn extends DeclaredColumn {
  /** The field as the rows name it. Undefined if none has it, or it is computed. */
  field?: string;
  /** Where a schema would have it: its field, or a part of `kafka`. */
  path?: string;
  /** The value as it is written. */
  written: FieldReader;
  decode: Decoder;
  read: FieldReader;
  /** For a TIMESTAMP, a quick way to what `read` gives. NaN where it cannot tell. */
  timeAt?: (row: number) => number;
}

const nothing: FieldReader = () => null;

/** In JSON, the top-level field of exactly that name. In CSV, the one under that header, or failing that, in that place. */
function fieldsFor(
  raw: Table,
  columns: readonly DeclaredColumn[],
  byPosition: boolean,
): (string | undefined)[] {
  const stored = columns.filter(({ computed, metadata }) => !computed && metadata === undefined);
  const { cells } = raw.file ?? {};
  const has = ({ name }: DeclaredColumn): boolean => raw.reader(name) !== undefined;
  const inOrder =
    cells === 'numbered' ||
    (cells && byPosition && raw.fields.length === stored.length && !stored.every(has));
  return columns.map((column) => {
    if (!stored.includes(column)) return undefined;
    return inOrder ? raw.fields[stored.indexOf(column)] : has(column) ? column.name : undefined;
  });
}

/** A STRING takes a cell as it is spelled. So does a DECIMAL, for the digits that a double lacks. */
function fromCell(raw: Table, field: string, { kind }: FieldType): FieldReader {
  const read = raw.reader(field)!;
  const spelled = raw.spelled?.(field) ?? read;
  if (kind !== 'DECIMAL') return kind === 'STRING' ? spelled : read;
  return (row) => {
    const [value, text] = [read(row), spelled(row)];
    return asNumber(text) === value ? text : value;
  };
}

/** To Flink, a dot in a name is no path. */
function fromValue(raw: Table, field: string, type: FieldType): FieldReader {
  if (raw.file?.cells) return fromCell(raw, field, type);
  if (!field.includes('.')) return raw.reader(field)!;
  return (index) => {
    const row = raw.row(index);
    return Object.hasOwn(row, field) ? row[field]! : null;
  };
}

/** The METADATA of Kafka's connector that Tidemark does not take from a dump. */
export const UNREAD_METADATA = ['headers', 'leader-epoch'];

function timestampType(raw: Table): FieldReader {
  const [clock, timeOf] = [raw.file?.kafkaClock, raw.reader('kafka.timestamp')];
  if (!clock || !timeOf) return nothing;
  return (row) =>
    timeOf(row) === null ? 'NoTimestampType' : clock === 'broker' ? 'LogAppendTime' : 'CreateTime';
}

function fromEnvelope(raw: Table, metadata: string, arrivals: Float64Array | undefined): FieldReader {
  if (raw.file?.kafkaClock && UNREAD_METADATA.includes(metadata)) return nothing;
  if (metadata === 'timestamp-type') return raw.reader('kafka.timestamp-type') ?? timestampType(raw);
  if (metadata === 'timestamp')
    return raw.reader('kafka.timestamp') ?? (arrivals ? (row) => arrivals[row]! : nothing);
  if (!metadata.startsWith('key.')) return raw.reader(`kafka.${metadata}`) ?? nothing;
  const [keyOf, name] = [raw.reader('kafka.key') ?? nothing, metadata.slice('key.'.length)];
  return (row) => {
    const written = keyOf(row);
    const key = typeof written === 'string' ? parseJson(written) : written;
    return isRow(key) && Object.hasOwn(key, name) ? key[name]! : null;
  };
}

/** Rows as a Flink SQL table reads them. A value is decoded when it is read, and is null if it cannot be. A computed one may throw `BadInput`. */
export class DeclaredTable implements Table {
  readonly length: number;
  readonly fields: readonly string[];
  readonly tombstones: Table['tombstones'];
  readonly file?: FileFacts;
  readonly columns: readonly BoundColumn[];
  private readonly byName = new Map<string, BoundColumn>();
  private readonly numberColumns = new Map<string, Float64Array | undefined>();

  /** `now` gives the processing time at which a row is read, and `arrivals` that of each row if it is known. */
  constructor(
    readonly raw: Table,
    declared: readonly DeclaredColumn[],
    source: SourceSettings,
    arrivals: Float64Array | undefined,
    private readonly now: (row: number) => number,
  ) {
    ({ length: this.length, tombstones: this.tombstones } = raw);
    // Here the declared types say whether a column is text.
    this.file = raw.file && {
      ...raw.file,
      notes: raw.file.notes.filter(({ code }) => code !== 'number-spellings'),
    };
    this.fields = declared.map(({ name }) => name);
    const fields = fieldsFor(raw, declared, source.byPosition);
    const stored = declared.map((column, index) => this.bound(column, fields[index], source, arrivals));
    for (const column of stored) this.byName.set(column.name, column);
    for (const column of stored) if (column.computed) column.read = this.computing(column, source.timeZone);
    this.columns = stored;
  }

  reader(field: string): FieldReader | undefined {
    const own = this.byName.get(field);
    if (own) return own.read;
    const outer = this.columns.find(({ name }) => field.startsWith(`${name}.`));
    if (!outer) return undefined;
    const inner = field.slice(outer.name.length + 1);
    return (row) => {
      const value = outer.read(row);
      return (isRow(value) ? readField(value, inner) : null) ?? null;
    };
  }

  numbers(field: string): Float64Array | undefined {
    return this.numberColumns.get(field);
  }

  textIds(field: string): ((row: number) => number) | undefined {
    const column = this.byName.get(field);
    return column?.type.kind === 'STRING' && column.field?.includes('.') === false
      ? this.raw.textIds?.(column.field)
      : undefined;
  }

  row(index: number): Row {
    return Object.fromEntries(this.columns.map(({ name, read }) => [name, read(index)]));
  }

  place(index: number): string {
    return this.raw.place(index);
  }

  isPartial(row: number): boolean {
    return this.raw.isPartial?.(row) ?? false;
  }

  /** The file's own numbers, if decoding would change none. */
  private numbersOf(field: string, type: FieldType): Float64Array | undefined {
    const bits = bitsOf(type);
    if (!bits && type.kind !== 'DOUBLE') return undefined;
    const numbers = this.raw.numbers?.(field);
    const limit = 2 ** Math.min(53, (bits ?? 0) - 1);
    for (let row = 0; bits && numbers && row < numbers.length; row++) {
      const number = numbers[row]!;
      if (Math.floor(number) !== number || number >= limit || number <= -limit) return undefined;
    }
    return numbers;
  }

  private bound(
    column: DeclaredColumn,
    field: string | undefined,
    source: SourceSettings,
    arrivals: Float64Array | undefined,
  ): BoundColumn {
    const { metadata, type } = column;
    const decoded =
      metadata === undefined
        ? field === undefined
          ? nothing
          : fromValue(this.raw, field, type)
        : fromEnvelope(this.raw, metadata, arrivals);
    const path = metadata === undefined ? field : `kafka.${metadata}`;
    const restore = path !== undefined && this.file && restorerOf(type, path, this.file);
    const written: FieldReader = restore ? (row) => restore(decoded(row)) : decoded;
    const fromInstant =
      metadata?.endsWith('timestamp') && isTimestamp(type) && casterOf(INSTANT, type, source.timeZone);
    const decode: Decoder = fromInstant
      ? (value) => (typeof value === 'number' ? fromInstant(value) : null)
      : decoderOf(type, source);
    const bound: BoundColumn = {
      ...column,
      field,
      path,
      written,
      decode,
      read: (row) => decode(written(row)) ?? null,
    };
    if (restore || field === undefined || field.includes('.')) return bound;
    const numbers = this.numbersOf(field, type);
    this.numberColumns.set(column.name, numbers);
    if (numbers) return { ...bound, read: (row) => numbers[row]! };
    const timeAt = isTimestamp(type) && this.raw.parser?.(field, timestampParser(type, source));
    if (!timeAt) return bound;
    const read: FieldReader = (row) => {
      const time = timeAt(row);
      return Number.isNaN(time) ? bound.read(row) : time;
    };
    return { ...bound, timeAt, read };
  }

  private computing({ computed }: BoundColumn, zone: string): FieldReader {
    const records = {
      reader: (field: string) => this.reader(field) ?? nothing,
      time: this.now,
      place: (row: number) => this.place(row),
    };
    let current = 0;
    const { now } = this;
    const clock = {
      watermark: -Infinity,
      get now(): number {
        return now(current);
      },
    };
    const evaluate = evaluator(computed!, records, { zone, clock });
    return (row) => evaluate((current = row));
  }
}
