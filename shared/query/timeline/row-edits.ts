import { asNumber, readField, type Row, type Value } from '../../base/values';
import { source } from '../../nodes/source/type';
import { withValue } from '../../schema/edits';
import { isA, type GraphNode } from '../../schema/graph';
import { TIME_JOINT } from '../../schema/settings';
import type { Run } from '../../trace/reader/run';
import { filterAt, keyOfReceived, keyTest } from './keys';

/** What the user did to a dot. A time that is left out stays as it is. */
export type RowEdit =
  | { kind: 'move'; record: number; time?: number; at?: number }
  | { kind: 'delete'; record: number }
  /** The new row is like the nearest one that the node took, of `key` if that is given. */
  | { kind: 'add'; node: string; key?: string; time: number; at: number };

export interface EditedSource {
  id: string;
  events: Row[];
  arrivalTime?: string;
}

/** Whether a source's rows are in the pipeline file, with times that can be written back. */
export function isEditable(node: GraphNode): boolean {
  return (
    isA(node, source) &&
    node.settings.events !== undefined &&
    node.settings.timeFormat === 'auto' &&
    ![node.settings.eventTime, node.settings.arrivalTime].some((name) => name?.includes(TIME_JOINT)) &&
    !node.settings.backfill &&
    !node.settings.static &&
    !node.stream.changesFrom &&
    !node.settings.columns
  );
}

/** Writes a time as the row does: a number stays a number. */
function withTime(row: Row, field: string, time: number, like: Value | undefined): Row {
  const isNumber = like !== undefined && asNumber(like) !== undefined;
  const path = readField(row, field) === undefined || Object.hasOwn(row, field) ? [field] : field.split('.');
  return withValue(row, path, isNumber ? time : new Date(time).toISOString().replace('.000', ''));
}

function nearestRow(run: Run, { node: id, key, time }: RowEdit & { kind: 'add' }): number | undefined {
  const node = run.node(id);
  const [log, wanted] = [node && run.of(node), keyTest(run, node && filterAt(run, node, key))];
  const rows = [...(log?.received.record.view() ?? [])]
    .filter((_, index) => wanted(keyOfReceived(run, log!, index)))
    .map((record) => run.records.origin(record));
  const distance = (row: number): number => Math.abs(run.records.time(row) - time);
  const editable = rows.filter((row) => run.records.sourceOf(row) && isEditable(run.nodeOf(row)));
  return editable.sort((a, b) => distance(a) - distance(b))[0];
}

/** A source's rows after an edit. Undefined if they cannot be edited. */
export function editedSource(run: Run, change: RowEdit): EditedSource | undefined {
  const record = change.kind === 'add' ? nearestRow(run, change) : run.records.origin(change.record);
  const from = record === undefined ? undefined : run.records.sourceOf(record);
  const node = from && run.graph.nodes[from.node]!;
  if (!from || !node || !isA(node, source) || !isEditable(node)) return undefined;
  const index = record! - from.first;
  const eventTime = node.settings.eventTime!;
  let { events = [], arrivalTime } = node.settings;
  if (change.kind === 'delete') return { id: node.id, events: events.toSpliced(index, 1), arrivalTime };

  const like = readField(events[index]!, eventTime);
  if (arrivalTime === undefined && change.at !== undefined) {
    // Arrival was only the order of the rows, so all of them get the time that they had.
    let field = 'at';
    while (from.events.table.fields.includes(field)) field = `_${field}`;
    events = events.map((row, each) => withTime(row, field, from.events.arrivalTimes[each]!, like));
    arrivalTime = field;
  }
  let row = events[index]!;
  if (change.time !== undefined) row = withTime(row, eventTime, change.time, like);
  if (change.at !== undefined) row = withTime(row, arrivalTime!, change.at, readField(row, arrivalTime!));
  return {
    id: node.id,
    events: change.kind === 'add' ? [...events, row] : events.with(index, row),
    arrivalTime,
  };
}
