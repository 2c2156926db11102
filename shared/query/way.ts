import type { GraphEdge, GraphNode } from '../schema/graph';
import { Fate } from '../trace/decisions';
import type { Reception } from '../trace/reader/node-reader';
import { sendingsOf, type Sending } from '../trace/reader/outcome';
import { firstReadOf } from '../trace/reader/reads';
import type { Run } from '../trace/reader/run';

/** A record on an edge. It has no reception if it never got to the other end. */
export interface Hop extends Sending {
  edge: GraphEdge;
  reception?: Reception;
}

/** Where a node sent what it made of a record: each result on each edge, or the record itself on its late output. */
export function* hopsFrom(run: Run, reception: Reception): Generator<Hop> {
  const { node, fate } = reception;
  if (fate === Fate.Dropped && run.of(node).divertsLate) yield* hopsOf(run, node, reception, true);
  for (const sending of sendingsOf(run, reception)) yield* hopsOf(run, node, sending);
}

/** A record that a node sent, on each edge of one of its outputs. */
export function hopsOf(run: Run, node: GraphNode, { record, frame }: Sending, late = false): Hop[] {
  const edges = node.outputs.filter((edge) => edge.late === late);
  return edges.map((edge) => ({ edge, record, frame, reception: receptionOn(run, edge, { record, frame }) }));
}

/** What a crash finds on an edge is lost, unless an unaligned checkpoint had saved it. Then its last coming counts. */
function receptionOn(run: Run, edge: GraphEdge, { record, frame }: Sending): Reception | undefined {
  const restarts = run.attempts.filter(
    ({ started, requeued }) =>
      started > frame && requeued.some((each) => each.edge === edge.index && each.record === record),
  );
  return [frame, ...restarts.map(({ started }) => started)]
    .map((from) => receptionFrom(run, edge, record, from))
    .findLast(Boolean);
}

/** The first from a frame on, in that frame's attempt. */
function receptionFrom(run: Run, edge: GraphEdge, record: number, frame: number): Reception | undefined {
  const reader = run.of(edge.to);
  const { received } = reader;
  const input = edge.to.inputs.indexOf(edge);
  const records = received.record.view().subarray(0, received.frame.countUpTo(run.attemptAt(frame).crashed));
  let index = records.indexOf(record, received.frame.countUpTo(frame - 1));
  while (index >= 0 && received.input.at(index) !== input) index = records.indexOf(record, index + 1);
  return index < 0 ? undefined : reader.reception(index);
}

/** Each time that a node received a source's row, as it was read or with fields added. */
export function receptionsOfRow(run: Run, node: GraphNode, row: number): Reception[] {
  const reader = run.of(node);
  const { frame, record, length } = reader.received;
  const found: Reception[] = [];
  for (let index = frame.countUpTo(firstReadOf(run, row) - 1); index < length; index++) {
    if (run.records.origin(record.at(index)) === row) found.push(reader.reception(index));
  }
  return found;
}
