import { asText, isRow, type Value } from '../../base/values';
import { list, quote } from '../../base/words';
import { fieldsIn } from '../../expression/parse';
import { typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import { isTimestamp, type FieldType } from '../../schema/field-type';
import { changeFormatOf } from '../change-marks';
import type { SourceSettings } from '../source-settings';
import { decoderOf } from './decoders';
import { meantField } from './null-columns';
import { isFromAvro, isStandIn } from './settings';
import type { BoundColumn, DeclaredTable } from './table';
import { outOfUnion } from './unions';

// Why Flink cannot read a row, and what would let it.

/** An option of the table's own format, as its script would write it. */
export function optionOf({ scriptFormat = 'json' }: SourceSettings, name: string): string {
  return `'${scriptFormat}.${name}'`;
}

function timestampCure({ name, type }: BoundColumn, value: Value, source: SourceSettings): string {
  const own = sqlName(name);
  if (/^\d{16}$/.test(asText(value)))
    return `For epoch microseconds, declare it BIGINT and add a column such as row_time AS TO_TIMESTAMP_LTZ(${own} / 1000, 3).`;
  if (/^\d+$/.test(asText(value)))
    return `For epoch milliseconds, declare it BIGINT and add a column such as row_time AS TO_TIMESTAMP_LTZ(${own}, 3).`;
  for (const kind of ['TIMESTAMP', 'TIMESTAMP_LTZ'] as const) {
    for (const standard of ['SQL', 'ISO-8601'] as const) {
      if (
        decoderOf({ kind, precision: 3 }, { timestamps: standard, ignoreParseErrors: false })(value) ===
        undefined
      )
        continue;
      const steps = [
        kind !== type.kind && `declare it ${kind}(3)`,
        standard !== source.timestamps &&
          `give the table ${optionOf(source, 'timestamp-format.standard')} = '${standard}'`,
      ];
      return `To read it, ${list(steps.filter((step) => step !== false))}.`;
    }
  }
  return `Declare it STRING, and add a column such as row_time AS TO_TIMESTAMP(${own}, 'its pattern').`;
}

const BASE64 = /^(?:[\w+/]{4})*(?:[\w+/]{2}==|[\w+/]{3}=|[\w+/]{4})$/;
const WORD = /^(?:[A-Z]?[a-z]+|[A-Z]+)$/;

/** Kafka Connect writes a DECIMAL as its bytes in base64, with the scale beside them if the column has none. */
function isEncodedDecimal(value: Value, { changelog }: SourceSettings): boolean {
  if (isRow(value)) return typeof value.scale === 'number' && typeof value.value === 'string';
  if (typeof value !== 'string' || !BASE64.test(value)) return false;
  return value.endsWith('=') || (changelog === 'debezium' && value.length <= 8 && !WORD.test(value));
}

function cureFor(type: FieldType, value: Value, source: SourceSettings): string {
  const isWhole = /^-?\d+$/.test(asText(value));
  const isName = typeof value === 'string' && /^[A-Z_]\w*$/i.test(value);
  if (type.kind.endsWith('INT') && isName && source.scriptFormat?.includes('protobuf'))
    return "A capture has an enum's name, and not its number. Declare it STRING.";
  if (type.kind.endsWith('INT') && isWhole)
    return `Declare it ${type.kind === 'BIGINT' ? 'DECIMAL(38, 0)' : 'BIGINT'}.`;
  if (/INT|DECIMAL|DOUBLE|FLOAT/.test(type.kind) && isEncodedDecimal(value, source))
    return 'That looks like a DECIMAL as Debezium writes it by default, in base64. Give its connector decimal.handling.mode = string, and declare the column DECIMAL.';
  if (type.kind === 'DATE' && isWhole && source.changelog === 'debezium')
    return 'Debezium writes a date as its days since 1970. Declare it INT.';
  // Only the formats that are text have the option.
  return source.ignoreParseErrors || !/(?:json|csv)$/.test(source.scriptFormat ?? 'json')
    ? 'Declare another type.'
    : `Declare another type, or have it read as NULL with ${optionOf(source, 'ignore-parse-errors')} = 'true'.`;
}

const AVRO_CURE =
  "That is how a dump of Avro messages writes a union. If the topic is Avro, give the table 'format' = 'avro-confluent'.";

/** Undefined if the column's value in a row can be read. */
export function whyUnreadable(column: BoundColumn, row: number, source: SourceSettings): string | undefined {
  const { name, type, written, metadata } = column;
  const value = written(row);
  if (
    metadata?.endsWith('timestamp') ||
    decoderOf(type, { ...source, ignoreParseErrors: false })(value) !== undefined
  )
    return undefined;
  const isWrapped = outOfUnion(value) !== value && !isFromAvro(source);
  const cure = isWrapped
    ? AVRO_CURE
    : isTimestamp(type)
      ? timestampCure(column, value, source)
      : cureFor(type, value, source);
  const declared = `${/^[AI]/.test(type.kind) ? 'an' : 'a'} ${typeText(type)}`;
  const fault = isStandIn(source) ? `Tidemark cannot read as ${declared}` : `${declared} column cannot read`;
  return `${sqlName(name)} is ${quote(value)}, which ${fault}. ${cure}`;
}

function whyNull(table: DeclaredTable, column: BoundColumn, row: number, source: SourceSettings): string {
  const own = sqlName(column.name);
  if (column.metadata?.startsWith('value.'))
    return `${own} comes from a part of the message that this one lacks.`;
  if (column.metadata !== undefined)
    return `${own} comes from Kafka's envelope, which this row lacks. Dump the topic with kcat -J.`;
  if (column.field !== undefined)
    return whyUnreadable(column, row, source) ?? `The row has no value for ${own}.`;
  const { changelog = 'upsert', name } = changeFormatOf(table.raw) ?? {};
  if (changelog !== 'upsert')
    return `No row has a field ${quote(column.name)}: the messages are ${name}'s envelopes. Give the table 'format' = '${changelog}-json'.`;
  const meant = meantField(table, column.name);
  return `No row has a field ${quote(column.name)}.${meant ? ` Did you mean ${quote(meant)}?` : ''}`;
}

/** Why a row's time is NULL. */
export function whyNoTime(
  table: DeclaredTable,
  column: BoundColumn,
  row: number,
  source: SourceSettings,
): string {
  if (!column.computed) return whyNull(table, column, row, source);
  const names = fieldsIn(column.computed);
  const inputs = table.columns.filter(({ name }) => names.includes(name));
  const empty = inputs.find(({ read }) => read(row) === null);
  if (empty) return whyNull(table, empty, row, source);
  const values = inputs.map(({ name, read }) => `${sqlName(name)} is ${quote(read(row))}`);
  return `Its expression gives NULL${values.length > 0 ? ` when ${list(values)}` : ''}. Check its pattern, or its unit.`;
}
