/** The type of a field, by Flink SQL's names. */
export type FieldType =
  | { kind: 'BOOLEAN' | 'STRING' | 'DATE' | 'INTERVAL' }
  | { kind: 'TINYINT' | 'SMALLINT' | 'INT' | 'BIGINT' | 'FLOAT' | 'DOUBLE' }
  | { kind: 'DECIMAL'; precision: number; scale: number }
  | { kind: 'TIMESTAMP' | 'TIMESTAMP_LTZ'; precision: number }
  | { kind: 'ARRAY'; element: FieldType }
  | { kind: 'MAP'; key: FieldType; value: FieldType }
  | { kind: 'ROW'; fields: readonly Field[] };

export interface Field {
  name: string;
  /** Absent where nothing declares one, as for a column of an event file: any value may be there. */
  type?: FieldType;
}

/** Epoch milliseconds. */
export const INSTANT: FieldType = { kind: 'TIMESTAMP_LTZ', precision: 3 };

export function isTimestamp(type: FieldType | undefined): boolean {
  return type?.kind === 'TIMESTAMP' || type?.kind === 'TIMESTAMP_LTZ';
}
