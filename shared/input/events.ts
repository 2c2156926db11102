import type { Row, Value } from '../base/values';

/** Rows as a file, the pipeline or the generator gave them, before any field is taken as a time. */
export interface Table {
  readonly length: number;
  /** Every field that any row has, nested ones as dotted paths, in order of first appearance. */
  readonly fields: readonly string[];
  /** Kafka messages without a value, which are passed over. */
  readonly tombstones: number;
  /** Reads one field fast, with null for a row that lacks it; undefined if no row has the field. */
  reader(field: string): ((row: number) => Value) | undefined;
  row(index: number): Row;
  /** Where the user finds a row: "line 12" in a file, "row 11" otherwise. */
  place(index: number): string;
  /** The field's own storage, not to be changed, if every row has a number there. */
  numbers?(field: string): Float64Array | undefined;
  /** Gives rows that hold the same text in a field the same small number, without decoding it; -1 for any other value. */
  textIds?(field: string): ((row: number) => number) | undefined;
  /** Absent for inline and generated rows. */
  readonly file?: FileFacts;
}

/** What reading a file found, besides its rows. */
export interface FileFacts {
  /** The path as the pipeline writes it. */
  readonly name: string;
  /** For a person to read, such as "CSV with semicolons". */
  readonly format: string;
  /** Set for a file of cells, such as CSV: whether a header names them. */
  readonly cells?: 'named' | 'numbered';
  /** Set for a Kafka dump: whose clock `kafka.timestamp` is. */
  readonly kafkaClock?: 'producer' | 'broker';
  /** The highest partition that a Kafka dump names in a status line or a tombstone, and so may have no row of; else -1. */
  readonly highestPartition: number;
  /** How many lines could not be made into rows, and so are not in the table. */
  readonly unreadable: number;
  readonly firstUnreadable?: { readonly place: string; readonly message: string };
  readonly notes: readonly InputNote[];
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
  /** For a changelog, each row's kind of change: 0 to 3 for `+I`, `-U`, `+U` and `-D`. Without it, all are inserts. */
  readonly changes?: Uint8Array;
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
