import { groupBy } from '../../../base/group-by';
import { memo } from '../../../base/memo';
import { say } from '../../../base/sentence';
import { identity } from '../../../base/values';
import { formatValue, namingOf } from '../../../explanation/naming';
import type { Table } from '../../../input/events';
import type { GraphNode } from '../../../schema/graph';
import type { NodeReader, Reception } from '../../../trace/reader/node-reader';
import type { Run } from '../../../trace/reader/run';
import type { SourceRecords } from '../../../trace/records';
import { markFor, nameOf, type Held, type Lead } from './lead';
import { nodeIn } from './nodes';

const NO_ROW = -1;

/** For each row of a table, the row of another that has its fields, or else was edited in its place. */
function align(own: Table, other: Table): Int32Array {
  const twins = new Int32Array(own.length).fill(NO_ROW);
  const taken = new Uint8Array(other.length);
  const match = (row: number, twin: number | undefined): void => {
    if (twin !== undefined) [twins[row], taken[twin]] = [twin, 1];
  };
  const text = (table: Table, row: number): string => identity(table.row(row));
  const both = Math.min(own.length, other.length);
  for (let row = 0; row < both; row++) if (text(own, row) === text(other, row)) match(row, row);
  const free = [...taken.keys()].filter((row) => !taken[row]).reverse();
  const moved = groupBy(free, (row) => text(other, row));
  for (let row = 0; row < own.length; row++)
    if (twins[row] === NO_ROW) match(row, moved.get(text(own, row))?.pop());
  for (let row = 0; row < both; row++) if (twins[row] === NO_ROW && !taken[row]) match(row, row);
  return twins;
}

/** Of a source's rows, by another run: each one's record there. */
const twinsOf = memo((rows: SourceRecords, own: Run) =>
  memo((other: Run): ((row: number) => number | undefined) => {
    const source = own.graph.nodes[rows.node]!;
    const twin = nodeIn(other, source, own);
    if (!twin) return () => undefined;
    const { first, events } = other.records.sourceAt(twin);
    const written = (run: Run, node: GraphNode): unknown =>
      run.pipeline.nodes.find(({ id }) => id === node.id);
    if (events.table === rows.events.table || written(own, source) === written(other, twin))
      return (row) => first + row;
    const twins = align(rows.events.table, events.table);
    return (row) => (twins[row] === NO_ROW ? undefined : first + twins[row]!);
  }),
);

/** A source's row as a record of another run; undefined if that has no such row. */
export function rowIn(other: Run, row: number, own: Run): number | undefined {
  const rows = own.records.sourceOf(row)!;
  return twinsOf(rows, own)(other)(row - rows.first);
}

const lastReadsIn = memo(({ received }: NodeReader, { first, events }: SourceRecords): Int32Array => {
  const reads = new Int32Array(events.table.length).fill(NO_ROW);
  for (let read = 0; read < received.length; read++) reads[received.record.at(read) - first] = read;
  return reads;
});

/** The read of a row that stands: a crash or a later batch supersedes the others. */
export function lastReadOf(run: Run, row: number): Reception | undefined {
  const [rows, reader] = [run.records.sourceOf(row)!, run.of(run.makerOf(row))];
  const read = lastReadsIn(reader, rows)[row - rows.first]!;
  return read === NO_ROW ? undefined : reader.reception(read);
}

/** How a row of the input differs between two sides. */
export function editedRow(a: Held, b: Held, subject = nameOf(b)): Lead | undefined {
  const [here, there] = [a, b].map(({ run, record }) => run.records.row(run.records.origin(record)));
  const field = Object.keys({ ...here, ...there }).find(
    (name) => identity(here![name] ?? null) !== identity(there![name] ?? null),
  );
  if (field === undefined) return otherTime(a, b, subject);
  const [own, other] = [there, here].map((row) => formatValue(row![field] ?? null));
  return {
    ...b,
    says: say`${subject} has ${field} = ${own!} in the input, and on ${a.party.title} it has ${other!}`,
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
