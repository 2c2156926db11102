import { LazyList, type Listing } from '../base/listing';
import type { Row } from '../base/values';
import type { Finding } from '../explanation/finding';
import { deliveriesOf, visibleWrites } from '../nodes/sink/deliveries';
import type { GraphNode } from '../schema/graph';
import type { Run } from '../trace/reader/run';
import type { Change, Pane } from '../trace/records';
import { findingsOf } from './findings';
import { countsLate, metricsOf, type Metrics } from './metrics';

export interface SinkRow {
  /** The processing time at which it became visible. */
  at: number;
  record: Row;
  pane?: Pane;
  /** On a stream that changes. */
  change?: Change;
}

type PrintedFinding = Pick<Finding, 'code' | 'severity' | 'node' | 'line' | 'message'>;

/** A finding as the command line gives it. */
export function printedFinding({ code, severity, node, line, message, inFile }: Finding): PrintedFinding {
  return { code, severity, node, ...(line && { line }), message: inFile ?? message };
}

/** What `tidemark run --json` prints. */
export interface RunResult<Rows extends Listing<SinkRow> = SinkRow[]> {
  sinks: Record<string, Rows>;
  late: Record<string, number>;
  metrics: Metrics;
  findings: PrintedFinding[];
}

export function sinksOf(run: Run): GraphNode[] {
  return run.graph.nodes.filter((node) => node.type.outputs === 'none');
}

/** Whether a row needs its kind of change beside it. A pane says for itself that it is a retraction. */
function needsChange(records: Run['records'], sink: GraphNode, record: number): boolean {
  const isChange =
    sink.settings.delivery === 'idempotent'
      ? records.isRetraction(record)
      : sink.stream.changesFrom !== undefined || records.change(record) !== '+I';
  return isChange && !records.pane(record);
}

/** Whether any of some rows does. */
export function carriesChanges(
  records: Run['records'],
  sink: GraphNode,
  rows: readonly { record: number }[],
): boolean {
  return rows.some(({ record }) => needsChange(records, sink, record));
}

/** What a reader of a sink has in the end. A row is built only when it is read. */
export function lazySinkRows(run: Run, sink: GraphNode): Listing<SinkRow> {
  const { records, frames } = run;
  const { received } = run.of(sink);
  const { rowShown } = deliveriesOf(run, sink);
  const writes = visibleWrites(run, sink);
  const changes = writes.some((write) => needsChange(records, sink, received.record.at(write)));
  return new LazyList(writes.length, (index) => {
    const write = writes[index]!;
    const record = received.record.at(write);
    const row: SinkRow = {
      at: frames.at.at(rowShown[write]!),
      record: records.row(record),
      pane: records.pane(record),
    };
    if (changes) row.change = records.change(record);
    return row;
  });
}

export function sinkRows(run: Run, sink: GraphNode): SinkRow[] {
  return [...lazySinkRows(run, sink)];
}

/** By node id, the records dropped as late that no crash rolled back. */
export function lateCounts(run: Run): Record<string, number> {
  const dropping = run.graph.nodes.filter((node) => countsLate(run, node));
  return Object.fromEntries(dropping.map((node) => [node.id, run.of(node).dropped.length]));
}

export function resultOf(run: Run): RunResult {
  return resultWith(run, sinkRows);
}

/** For printing, which never needs all rows at once. */
export function lazyResultOf(run: Run): RunResult<Listing<SinkRow>> {
  return resultWith(run, lazySinkRows);
}

function resultWith<Rows extends Listing<SinkRow>>(
  run: Run,
  rowsOf: (run: Run, sink: GraphNode) => Rows,
): RunResult<Rows> {
  return {
    sinks: Object.fromEntries(sinksOf(run).map((sink) => [sink.id, rowsOf(run, sink)])),
    late: lateCounts(run),
    metrics: metricsOf(run),
    findings: findingsOf(run).map(printedFinding),
  };
}
