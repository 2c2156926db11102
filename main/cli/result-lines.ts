import { lazily, type Listing } from '../../shared/base/listing';
import type { Row, Value } from '../../shared/base/values';
import { count, formatNumber } from '../../shared/base/words';
import { readableRow } from '../../shared/explanation/typed-values';
import type { RunResult, SinkRow } from '../../shared/insight/result';
import { overwriteKeyOf } from '../../shared/nodes/sink/type';
import type { GraphNode } from '../../shared/schema/graph';
import type { Run } from '../../shared/trace/reader/run';
import { findingLines } from './finding-lines';
import { tableLines } from './table';

type SinkRows = Listing<SinkRow>;

/** A result for people: a table for each sink, the totals, then the findings. */
export function* resultLines(run: Run, result: RunResult<SinkRows>, rowsShown: number): Generator<string> {
  for (const [sink, rows] of Object.entries(result.sinks)) {
    yield `${sink}: ${count(rows.length, 'row')}`;
    if (rows.length > 0) yield* sinkTable(lazily(rows, rowsShown), run.node(sink)!);
    if (rows.length > rowsShown)
      yield `… and ${formatNumber(rows.length - rowsShown)} more; --all prints them.`;
    yield '';
  }
  const late = Object.entries(result.late).filter(([, rows]) => rows > 0);
  const where = late.map(([node, rows]) => `${formatNumber(rows)} late at ${node}`).join(', ');
  // An update is two records.
  const noun = [...run.sources.values()].some(({ changes }) => changes) ? 'record' : 'row';
  yield `${count(result.metrics.recordsRead, noun)} read, ${where || 'none late'}.`;
  yield* findingLines(result.findings);
}

function sinkTable(rows: SinkRows, sink: GraphNode): Iterable<string> {
  const { types } = sink.stream;
  const names = new Set<string>();
  let [hasChanges, hasPanes] = [false, false];
  for (const { record, change, pane } of rows) {
    for (const name of Object.keys(record)) names.add(name);
    hasChanges ||= change !== undefined;
    hasPanes ||= pane !== undefined;
  }
  const fields = [...names];
  const last = hasChanges ? ['change'] : hasPanes ? ['pane'] : [];
  const cellsOf = (row: Row): (Value | undefined)[] =>
    fields.map((field) => (Object.hasOwn(row, field) ? row[field] : undefined));
  const cells = lazily(rows, Infinity, ({ at, record, pane, change }) => [
    timeText(at),
    ...cellsOf(readableRow(record, types, timeText)),
    change ?? (pane && `${pane.timing}${pane.retraction ? ', retracted' : ''}`),
  ]);
  const when = overwriteKeyOf(sink) ? 'first written' : 'visible at';
  return tableLines([`${when} (UTC)`, ...fields, ...last], cells);
}

export function timeText(time: number): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  return date
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
}
