import { isRow } from '../../base/values';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { topicsOf } from '../../codegen/dumps';
import type { Options } from '../../codegen/sql/settings';
import { addressed, formatOptions, keptOptions } from '../../codegen/sql/tables';
import { parseJson } from '../../input/formats/json-text';
import { Messages } from '../../input/changelog/messages';
import { isOfKey } from '../../input/declared/settings';
import type { Table } from '../../input/events';
import { SEPARATORS } from '../../input/separators';
import type { SourceSettings } from '../../input/source-settings';
import type { GraphNode } from '../../schema/graph';
import type { Schema, TableColumn } from './sql-columns';

const isFormat = (name: string): boolean => /json|csv|avro|protobuf|parquet|orc/.test(name);
const on = (isOn: boolean): string | undefined => (isOn ? 'true' : undefined);

/** `isWhole` is for a watermark over all partitions at once, which only a connector with none of its own has. */
export function connectorOf(script: ScriptWriter, node: GraphNode, isWhole: boolean): string {
  const source = node.settings as SourceSettings;
  const kept = keptOptions(script, node)?.connector;
  if (kept) return kept;
  const { scriptFormat = 'json', changelog } = source;
  if (!isFormat(scriptFormat) && !(source.static && scriptFormat === 'filesystem')) return scriptFormat;
  if (source.static) return 'jdbc';
  if (changelog === 'upsert') return 'upsert-kafka';
  return isWhole ? 'filesystem' : script.target.connector;
}

function formatOf(script: ScriptWriter, node: GraphNode, connector: string): string {
  const { scriptFormat, changelog } = node.settings as SourceSettings;
  const { file } = script.files.get(node.index)!;
  if (scriptFormat) return scriptFormat.replace(/^value\./, '');
  if (changelog && changelog !== 'upsert') return `${changelog}-json`;
  const own = file?.cells ? 'csv' : /parquet|avro/.exec(file?.format.toLowerCase() ?? '')?.[0];
  if (connector === 'filesystem' && own && !file!.kafkaClock) return own;
  if (own ?? file?.isDecoded)
    script.notes.add(
      `The table for ${node.name} reads JSON messages. If its topic has another format, set that.`,
    );
  return 'json';
}

export function topicsFor({ run, slugs }: ScriptWriter, node: GraphNode, table: string): readonly string[] {
  return topicsOf(node, run.sources.get(node.index)!, slugs.get(table)!);
}

function whereOf(script: ScriptWriter, node: GraphNode, table: string, connector: string): Options {
  const source = node.settings as SourceSettings;
  const raw = script.files.get(node.index)!;
  if (connector.endsWith('kafka')) {
    const start = connector === 'kafka' ? 'earliest-offset' : undefined;
    return {
      topic: topicsFor(script, node, table).join(';'),
      'properties.bootstrap.servers': undefined,
      'properties.group.id': script.target.id,
      'properties.isolation.level': 'read_committed',
      'scan.startup.mode': start,
    };
  }
  if (connector === 'filesystem') {
    const { cells, kafkaClock, outer } = raw.file ?? {};
    const isPlain = source.file !== undefined && !kafkaClock && !outer;
    const path = isPlain ? source.file! : `data/${script.slugs.get(table)!}`;
    const form =
      cells && isPlain
        ? 'CSV in UTF-8, with no header line, and numbers as in 1234.5'
        : 'one bare message on each line';
    script.notes.add(
      `${table} reads ${path}, from where Flink runs. Make that an absolute path${raw.file?.isDecoded && isPlain ? '' : `, to ${form}`}.`,
    );
    return { path };
  }
  script.notes.add(`${table} is a '${connector}' table. Give it that connector's address and credentials.`);
  return connector === 'jdbc'
    ? { url: 'jdbc:postgresql://localhost:5432/postgres', 'table-name': table }
    : {};
}

function keyOptions(raw: Table, connector: string, keys: readonly TableColumn[]): Options {
  const isUpsert = connector === 'upsert-kafka';
  if (keys.length === 0 && !isUpsert) return {};
  const key = new Messages(raw).reader('kafka.key')?.(0) ?? null;
  const isRaw = keys[0] ? keys[0].metadata === 'key' : typeof key === 'string' && !isRow(parseJson(key));
  const { column, metadata } = keys[0] ?? {};
  const prefix = isRaw
    ? undefined
    : column?.name.slice(0, column.name.length - metadata!.length + 'key.'.length);
  return {
    'key.format': isRaw ? 'raw' : 'json',
    'key.fields': isUpsert ? undefined : keys.map((each) => each.column.name).join(';'),
    'key.fields-prefix': prefix || undefined,
    'value.fields-include': keys.length > 0 ? 'EXCEPT_KEY' : undefined,
  };
}

/** Where a source's table is, and how its messages are read. `columns` are those that it has. */
export function readingOptions(
  script: ScriptWriter,
  node: GraphNode,
  { table, connector }: { table: string; connector: string },
  { columns, timestamps }: Schema,
): Options {
  const source = node.settings as SourceSettings;
  const raw = script.files.get(node.index)!;
  const kept = keptOptions(script, node);
  if (kept?.connector === connector) return kept;
  const address = addressed(script, node, connector, whereOf(script, node, table, connector));
  if (!/kafka$|^filesystem$/.test(connector)) return address;
  const format = formatOf(script, node, connector);
  const isText = /json$|^csv$/.test(format);
  const isWrapped = source.wrapper ? source.wrapper === 'schema' : raw.reader('payload.op') !== undefined;
  const keys = keyOptions(raw, connector, columns.filter(isOfKey));
  const separator =
    source.separator ??
    Object.entries(SEPARATORS).find(([, name]) => raw.file?.format.includes(name))?.[0] ??
    ',';
  const own = {
    url: format.endsWith('-confluent') ? 'http://localhost:8081' : undefined,
    'schema-include': on(format === 'debezium-json' && isWrapped),
    'field-delimiter': format === 'csv' && separator !== ',' ? separator.replace('\t', '\\t') : undefined,
    'null-literal': format === 'csv' && !source.columns ? '' : undefined,
    'timestamp-format.standard':
      format.endsWith('json') && timestamps === 'ISO-8601' ? timestamps : undefined,
    'fail-on-missing-field': on(source.failOnMissingField),
    'ignore-parse-errors': on(
      isText && (source.ignoreParseErrors || (source.skipUnreadable && !source.columns)),
    ),
  };
  const isValue = 'key.format' in keys || source.scriptFormat?.startsWith('value.');
  return {
    ...address,
    ...keys,
    ...formatOptions(format, own, isValue ? 'value.' : ''),
  };
}
