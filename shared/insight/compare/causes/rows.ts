import { memo } from '../../../base/memo';
import { say } from '../../../base/sentence';
import { namingOf } from '../../../explanation/naming';
import type { NodeReader, Reception } from '../../../trace/reader/node-reader';
import type { Run } from '../../../trace/reader/run';
import type { SourceRecords } from '../../../trace/records';
import { differingFields, valueApart, valuesApart } from './fields';
import { markFor, nameOf, type Held, type Lead } from './lead';

const UNREAD = -1;

const lastReadsIn = memo(({ received }: NodeReader, { first, events }: SourceRecords): Int32Array => {
  const reads = new Int32Array(events.table.length).fill(UNREAD);
  for (let read = 0; read < received.length; read++) reads[received.record.at(read) - first] = read;
  return reads;
});

/** The read of a row that stands: a crash or a later batch supersedes the others. */
export function lastReadOf(run: Run, row: number): Reception | undefined {
  const [rows, reader] = [run.records.sourceOf(row)!, run.of(run.makerOf(row))];
  const read = lastReadsIn(reader, rows)[row - rows.first]!;
  return read === UNREAD ? undefined : reader.reception(read);
}

/** That a row of the input has another value in a field on each side. */
export function editedRow(a: Held, b: Held, field: string): Lead {
  return {
    ...b,
    says: say`${nameOf(b)} has ${field} = ${valueApart(b, a, field)} in the input, and on ${a.party.title} it has ${valueApart(a, b, field)}`,
    mark: markFor(b),
  };
}

/** That one record has another event time on each side, as a pane has on Kafka Streams. */
export function otherTime(a: Held, b: Held, subject = nameOf(b)): Lead | undefined {
  const [here, there] = [a, b].map(({ run, record }) => run.records.time(record));
  if (here === there) return undefined;
  return {
    ...b,
    says: say`${subject} has the event time ${namingOf(b.run).time(there!)}, and on ${a.party.title} it has ${namingOf(a.run).time(here!)}`,
    mark: markFor(b),
  };
}

/** That a record which a keyed node took has another key on each side. */
export function otherKey(a: Held, b: Held): Lead | undefined {
  const fields = differingFields(a, b, b.into.key ?? []);
  if (fields.length === 0) return undefined;
  return {
    ...b,
    says: say`it has ${valuesApart(b, a, fields)}, and on ${a.party.title} ${valuesApart(a, b, fields)}`,
  };
}
