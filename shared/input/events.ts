import type { Row, Value } from '../base/values';
import type { Work } from '../base/work';
import type { NumberTypes } from './number-types';

/** Rows as a file, the pipeline or the generator gave them, before any field is taken as a time. */
export interface Table {
  readonly length: number;
  /** Every field that any row has, nested ones as dotted paths, in order of first appearance. */
  readonly fields: readonly string[];
  /** How many cells a row takes in memory, if not one a field. */
  readonly width?: number;
  /** Kafka messages without a value, which are not among its rows. */
  readonly tombstones: readonly Tombstone[];
  /** Reads one field fast, with null for a row that lacks it; undefined if no row has the field. */
  reader(field: string): ((row: number) => Value) | undefined;
  row(index: number): Row;
  /** Where the user finds a row: "line 12" in a file, "row 11" otherwise. */
  place(index: number): string;
  /** The field's own storage, not to be changed, if every row has a number there. */
  numbers?(field: string): Float64Array | undefined;
  /** Gives rows that hold the same text in a field the same small number, without decoding it; -1 for any other value. */
  textIds?(field: string): ((row: number) => number) | undefined;
  /** What `parse` makes of the text that a row has in a field, without decoding it; NaN for any other value. */
  parser?(field: string, parse: BytesParser): ((row: number) => number) | undefined;
  /** The objects in a field as rows of their own, if no row has anything else there but null. */
  within?(field: string): Table | undefined;
  /** Like `reader`, but a cell such as `2.50` or `n/a` among numbers gives its text. */
  spelled?(field: string): ((row: number) => Value) | undefined;
  /** Whether a row takes another back, and so may have no more than its key. */
  isPartial?(row: number): boolean;
  /** By row, why the message that it stands for cannot be read as a change. */
  readonly faults?: ReadonlyMap<number, string>;
  /** Absent for inline and generated rows. */
  readonly file?: FileFacts;
}

export type BytesParser = (utf8: Uint8Array, start: number, end: number) => number;

export interface Tombstone {
  /** The row that it comes before. */
  readonly before: number;
  /** For the file's `place`. */
  readonly at: number;
  /** What the dump has of its envelope. */
  readonly kafka: Row;
}

/** The kinds of change: `+I`, `-U`, `+U` and `-D`. */
export const Kind = { Insert: 0, Before: 1, After: 2, Delete: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** What reading a file found, besides its rows. */
export interface FileFacts {
  /** The path as the pipeline writes it. */
  readonly name: string;
  /** For a person to read, such as "CSV with semicolons". */
  readonly format: string;
  /** Set for a file of cells, such as CSV: whether a header names them. */
  cells?: 'named' | 'numbered';
  /** How many files of a folder or an archive were read; else 1. */
  readonly parts: number;
  /** Whether its values were decoded from a binary format, such as Parquet. */
  isDecoded?: boolean;
  /** Set if such values include NaN or an infinity: whether those are text, and not null. */
  keepsNotFinite?: boolean;
  /** The fields whose type says that they are epoch milliseconds. */
  readonly instants: ReadonlySet<string>;
  readonly numberTypes: NumberTypes;
  /** Set for a Kafka dump: whose clock `kafka.timestamp` is. */
  kafkaClock?: 'producer' | 'broker';
  /** The highest partition that a Kafka dump names in a status line or a tombstone, and so may have no row of; else -1. */
  highestPartition: number;
  /** Set for a capture: how many partitions its topic has. */
  partitions?: number;
  /** Set where the rows lie in a field of another object, which a source may ask for in their place. */
  outer?: { record: Row; field: string; isKept: boolean };
  /** How many lines could not be made into rows, and so are not in the table. */
  readonly unreadable: number;
  /** `ofDump` if the fault is in what a tool wrote around a Kafka message, which no job reads. */
  readonly firstUnreadable?: { readonly place: string; readonly message: string; readonly ofDump: boolean };
  readonly notes: readonly InputNote[];
  readonly place: (at: number) => string;
}

/** Something worth knowing about a source's rows, found while reading them. It becomes a finding. */
export interface InputNote {
  code: string;
  severity: 'notice' | 'warning';
  message: string;
  /** The declared column that it is about. */
  column?: string;
  /** Declared columns that no row has, each with the field that was probably meant. */
  meant?: readonly { column: string; field: string }[];
}

/** A source's rows with their times and partitions. The arrays other than `order` are indexed by table row. */
export interface Events {
  readonly table: Table;
  readonly eventTimes: Float64Array;
  readonly arrivalTimes: Float64Array;
  /** An index into `partitions`. */
  readonly partitionOf: Uint16Array;
  /** For a changelog, each row's `Kind` of change. Without it, all are inserts. */
  readonly changes?: Uint8Array;
  /** For a changelog, the message that each row came with, counted from 0. The halves of an update share one. */
  readonly messageOf?: Uint32Array;
  /** For a changelog, the time that each row's own message gave it. A retraction's event time may be its old row's. */
  readonly ownTimes?: Float64Array;
  /** For a changelog, when its last message arrived, even if that changed nothing. */
  readonly lastArrival?: number;
  /** For a changelog, what its rows were made from. */
  readonly log?: ChangeLog;
  /** Set for a table that is there from the start. Its rows have no times of their own, and take the run's first. */
  readonly isStatic?: boolean;
  /** Set for a table whose rows have no time at all, and so may come whenever the run starts. */
  readonly isUntimed?: boolean;
  /** For a replay, when the first row arrived, though it be passed over or read later. */
  readonly firstArrival?: number;
  /** The name of each partition that exists, silent ones included; at least one. */
  readonly partitions: readonly string[];
  /** The table rows to read, by arrival and then by row. Skipped rows are not in it. */
  readonly order: Uint32Array;
  /** Unreadable rows that the user chose to skip. */
  readonly skipped: number;
  /** The fields that gave these, which a declared table finds in a Kafka dump by itself. */
  readonly arrivalField?: string;
  readonly partitionField?: string;
  /** True with no `arrivalTime`, or with one that is the producer's clock. */
  readonly arrivalEstimated: boolean;
  readonly notes: readonly InputNote[];
}

/** How a job goes through a source's messages, if not from the first and each as it arrives. */
export interface Replay {
  /** It passes over those that arrived before this time. */
  from?: number;
  /** Whether it has the state of a job that read those. */
  resumes?: boolean;
  /** When it reads each of the others. */
  readAt?: (arrival: number) => number;
  /** It starts from nothing after each multiple of this. */
  every?: number;
}

/** A changelog's messages. Which rows one gives may depend on those that the job has read before, and on when. */
export interface ChangeLog {
  /** When each message that is read arrives, in order. */
  readonly arrivals: readonly number[];
  /** By row, how many messages reading it takes from its partition: its own, once, and those beside it that give no row. */
  readonly taken: Uint32Array;
  /** With a time to live, each message whose key had a row. */
  readonly revisits: readonly Revisit[];
  /** All of the file's messages, counted from 0, whether or not they give a row. */
  readonly messages: Pick<Table, 'length' | 'reader' | 'row'> & { isTombstone(message: number): boolean };
  /** The rows as the messages hold them, before any is held against its key's last. */
  held(): Events;
  /** The changes that a message holds, of which it may pass on none. Undefined for one that is skipped as unreadable. */
  kindsIn(message: number): Kind[] | undefined;
  replayed(replay: Replay): Work<Events>;
}

/** A source's rows as its messages hold them, whether or not it is a changelog. */
export const asHeld = (events: Events): Events => events.log?.held() ?? events;

export interface Revisit {
  /** The row that the key had. */
  kept: number;
  /** When the message arrived, and where the user finds it. */
  arrival: number;
  place(): string;
  /** Its first row or, if it gives none, the next. */
  row: number;
  isForgotten: boolean;
}

/** How many of the user's rows reading a table row stands for. */
export function takenBy({ log }: Events, row: number): number {
  return log?.taken[row] ?? 1;
}

/** How many rows a source has to give, as the user counts them: a changelog's are its messages. */
export function rowsToRead({ log, order }: Events): number {
  return (log?.arrivals ?? order).length;
}

/** The number by which the user knows a table row: its place among their rows or messages, counted from 1. */
export function rowNumber({ messageOf }: Events, row: number): number {
  return (messageOf?.[row] ?? row) + 1;
}

/** The table rows that have such a number: two for an update, and none for a message that changed nothing. */
export function rowsNumbered({ messageOf, table }: Events, number: number): number[] {
  if (!messageOf) return number >= 1 && number <= table.length ? [number - 1] : [];
  const first = messageOf.indexOf(number - 1);
  const length = first < 0 ? 0 : messageOf.lastIndexOf(number - 1) + 1 - first;
  return Array.from({ length }, (_, step) => first + step);
}
