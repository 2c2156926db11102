import type { Relation } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { primaryKey } from '../../codegen/sql/tables';
import { lines, sql } from '../../codegen/sql/text';
import { requireTtl, zoneText } from '../../codegen/sql/time';
import { sqlName } from '../../expression/sql/words';
import { isLogConnector } from '../../input/connectors';
import { isNormalized } from '../../input/changelog/settings';
import type { SourceSettings } from '../../input/source-settings';
import { REPEATS_CHANGES, TIME_ZONE } from '../../schema/flink-options';
import { isA, type GraphNode } from '../../schema/graph';
import { isOverWholeTable, watermarkFor, watermarkLine, watermarkOptions } from '../watermark/sql';
import { watermark, type WatermarkNode } from '../watermark/type';
import { columnLine, schemaOf, type TableColumn } from './sql-columns';
import { connectorOf, readingOptions, topicsFor } from './sql-options';

function writeTable(script: ScriptWriter, node: GraphNode, clock: WatermarkNode | undefined): Relation {
  const source = node.settings as SourceSettings;
  const table = script.name(source.table ?? node.id);
  const connector = connectorOf(script, node, clock !== undefined && isOverWholeTable(clock));
  const schema = schemaOf(script, node, connector);
  if (connector === 'filesystem' && script.target.connector === 'kafka' && !script.target.former.has(node.id))
    script.notes.add(
      `${table} reads files, since its watermark is one for all its rows, which a Kafka table cannot have.`,
    );
  const isLog = isLogConnector(connector);
  const { arrivalField } = script.run.sources.get(node.index)!;
  const paces = arrivalField === undefined &&
    schema.time && [
      '-- No step waits for this. It says when the rows happened.\n',
      watermarkFor(schema.time, []),
    ];
  const rowTime = clock ? watermarkLine(clock, schema.time) : paces;
  const timing = clock && watermarkOptions(script, clock, isLog);
  const { parallelism = 1, primaryKey: key, changelog } = source;
  const columns = (): TableColumn[] =>
    schema.columns.filter(
      ({ column, isOptional }) => !isOptional || column.isRead || (rowTime && column === schema.time),
    );
  script.table(
    clock ?? node,
    table,
    () => [
      ...columns().map((column) => columnLine(column, isLog ? undefined : 'value.')),
      ...(rowTime ? [rowTime] : []),
      ...(key && (changelog ?? !isLog) ? [primaryKey(key)] : []),
    ],
    () => ({
      ...readingOptions(script, node, { table, connector }, { ...schema, columns: columns() }),
      'scan.parallelism':
        isLog && parallelism !== script.run.graph.run.parallelism ? String(parallelism) : undefined,
      ...timing,
    }),
  );
  script.tables.set(table, node);
  for (const topic of topicsFor(script, node, table)) script.topics.add(topic);
  const names = new Set(schema.columns.map(({ column }) => column.name));
  const rows = { from: sqlName(table), names, record: schema.record, time: schema.time };
  if (!schema.readable) return rows;
  return script.viewOf(
    clock ?? node,
    rows,
    lines('SELECT *', `FROM ${rows.from}`, sql`WHERE ${schema.readable}`),
    'readable',
  );
}

/** A watermark is part of a table, so a source becomes one for each of its watermark nodes. */
export function writeSourceTable(script: ScriptWriter, node: GraphNode): void {
  const source = node.settings as SourceSettings;
  script.settings.prefer(TIME_ZONE, zoneText(source.timeZone));
  if (isNormalized(source)) requireTtl(script, node, source.ttl);
  if (source.normalize) script.settings.prefer(REPEATS_CHANGES, 'true');
  const { table, arrivalField, partitionField, skipped } = script.run.sources.get(node.index)!;
  if (table.file?.kafkaClock && !source.static && !(arrivalField && partitionField))
    script.caveat(
      node,
      `A Kafka table has its dump's partitions, and reads each message at its timestamp. To replay ${node.name} so too, set its partition to kafka.partition and its arrival time to kafka.timestamp.`,
    );
  if (source.columns && source.skipUnreadable && skipped > 0)
    script.caveat(
      node,
      `Both replays skip the unreadable rows of ${node.name}. On Flink such a row may fail the job.`,
    );

  if (source.changelog && !source.columns && !arrivalField && !source.eventTime)
    script.caveat(
      node,
      `A table reads changes at the times that their envelopes give. Give ${node.name} that arrival time.`,
    );

  const clocks = node.outputs.map(({ to }) => to).filter((to) => isA(to, watermark));
  const tables = clocks.map((clock) => writeTable(script, node, clock));
  for (const [at, clock] of clocks.entries()) script.output(clock, tables[at]!);
  const { time, ...plain } = tables[0] ?? writeTable(script, node, undefined);
  script.output(node, {
    ...plain,
    time: time && { sql: time.sql, type: time.type, name: time.name },
    whyUntimed: `Put a watermark node straight after ${node.name}.`,
  });
}
