import { memo } from '../base/memo';
import { asText } from '../base/values';
import { mayHave } from '../schema/stream';
import type { Table } from './events';

/** How a tool that captures a database's changes marks each message. */
export interface ChangeFormat {
  name: string;
  /** The field with the kind of change. */
  field: string;
  /** One of these lies beside it, which tells it from a field of the user's that has the same name. */
  beside: readonly string[];
  updates: readonly string[];
  deletes: readonly string[];
}

const debezium = (field: string, beside: readonly string[]): ChangeFormat => ({
  name: 'Debezium',
  field,
  beside,
  updates: ['u'],
  deletes: ['d'],
});

const FORMATS: readonly ChangeFormat[] = [
  debezium('op', ['before', 'after']),
  debezium('payload.op', ['payload.before', 'payload.after']),
  // After its transformation that flattens the envelope.
  debezium('__op', ['__op']),
  { name: 'Debezium', field: '__deleted', beside: ['__deleted'], updates: [], deletes: ['true'] },
  { name: 'Maxwell', field: 'type', beside: ['database'], updates: ['update'], deletes: ['delete'] },
  { name: 'Canal', field: 'type', beside: ['database'], updates: ['UPDATE'], deletes: ['DELETE'] },
  { name: 'GoldenGate', field: 'op_type', beside: ['before', 'after'], updates: ['U'], deletes: ['D'] },
];

export interface ChangeMarks {
  format: ChangeFormat;
  /** Table rows, in order. */
  updates: number[];
  deletes: number[];
}

/** The rows of a table that update or delete earlier ones; undefined if none says so. */
export const changeMarksIn = memo((table: Table): ChangeMarks | undefined => {
  const has = (name: string): boolean => mayHave({ fields: table.fields }, name);
  for (const format of FORMATS.filter(({ field, beside }) => has(field) && beside.some(has))) {
    const read = table.reader(format.field);
    const marks: ChangeMarks = { format, updates: [], deletes: [] };
    for (let row = 0; read && row < table.length; row++) {
      const kind = asText(read(row));
      if (format.updates.includes(kind)) marks.updates.push(row);
      else if (format.deletes.includes(kind)) marks.deletes.push(row);
    }
    if (marks.updates.length + marks.deletes.length > 0) return marks;
  }
  return undefined;
});
