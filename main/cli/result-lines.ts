import type { Value } from '../../shared/base/values';
import { count, formatNumber } from '../../shared/base/words';
import type { RunResult } from '../../shared/insight/result';
import { isTimestamp } from '../../shared/schema/field-type';
import type { Stream } from '../../shared/schema/stream';
import type { Run } from '../../shared/trace/reader/run';
import { table } from './table';

type SinkRows = RunResult['sinks'][string];

/** A result for people: a table for each sink, the totals, then the findings. */
export function* resultLines(run: Run, result: RunResult, rowsShown: number): Generator<string> {
  for (const [sink, rows] of Object.entries(result.sinks)) {
    yield `${sink}: ${count(rows.length, 'row')}`;
    if (rows.length > 0) yield* sinkTable(rows.slice(0, rowsShown), run.node(sink)!.stream);
    if (rows.length > rowsShown)
      yield `… and ${formatNumber(rows.length - rowsShown)} more; --all prints them.`;
    yield '';
  }
  const late = Object.entries(result.late).filter(([, rows]) => rows > 0);
  const where = late.map(([node, rows]) => `${formatNumber(rows)} late at ${node}`).join(', ');
  yield `${count(result.metrics.recordsRead, 'row')} read, ${where || 'none late'}.`;
  yield* findingLines(result.findings);
}

export function findingLines(findings: RunResult['findings']): string[] {
  return findings.map(
    ({ severity, code, node, message }) => `${severity}: ${message} (${code}${node ? ` at ${node}` : ''})`,
  );
}

function sinkTable(rows: SinkRows, { types }: Stream): string[] {
  const fields = [...new Set(rows.flatMap(({ record }) => Object.keys(record)))];
  const last = rows.some(({ change }) => change) ? ['change'] : rows.some(({ pane }) => pane) ? ['pane'] : [];
  const cells = rows.map(({ at, record, pane, change }) => [
    timeText(at),
    ...fields.map((field) => {
      const value = Object.hasOwn(record, field) ? record[field] : undefined;
      return isTimestamp(types.get(field)) ? timeText(value) : value;
    }),
    change ?? (pane && `${pane.timing}${pane.retraction ? ', retracted' : ''}`),
  ]);
  return table(['visible at (UTC)', ...fields, ...last], cells);
}

function timeText(value: Value | undefined): Value | undefined {
  const date = new Date(typeof value === 'number' ? value : NaN);
  return Number.isNaN(date.getTime())
    ? value
    : date
        .toISOString()
        .replace('T', ' ')
        .replace(/(\.000)?Z$/, '');
}
