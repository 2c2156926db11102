import { didYouMean } from '../../base/words';
import { ownLimit, refusalAt } from '../../expression/sql/syntax';
import { VALUE_METADATA } from '../../input/changelog/metadata';
import type { Changelog } from '../../input/changelog/settings';
import { CONNECTOR_KINDS, isLogConnector } from '../../input/connectors';
import type { FieldType } from '../../schema/field-type';
import type { Option } from '../parse/syntax';
import { optionIn, type Table } from '../resolve/table';

function hasOtherKeys(type: FieldType): boolean {
  if (type.kind === 'MAP') return type.key.kind !== 'STRING' || hasOtherKeys(type.value);
  if (type.kind === 'ROW') return type.fields.some((field) => hasOtherKeys(field.type!));
  return type.kind === 'ARRAY' && hasOtherKeys(type.element);
}

const FORMATS: Readonly<Record<string, Changelog>> = {
  'debezium-json': 'debezium',
  'debezium-avro-confluent': 'debezium',
  'canal-json': 'canal',
  'maxwell-json': 'maxwell',
  'ogg-json': 'ogg',
};

/** What a CDC connector calls the parts of Debezium's envelope. */
const CDC_METADATA: Readonly<Record<string, string>> = {
  op_ts: 'source.timestamp',
  database_name: 'source.database',
  schema_name: 'source.schema',
  table_name: 'source.table',
};

/** A table as one statement reads or writes it, with that statement's hints. */
export class Connector {
  readonly options: readonly Option[];
  readonly name: string;
  readonly format?: string;

  constructor(
    readonly table: Table,
    readonly hints: readonly Option[],
  ) {
    this.options = [...table.syntax.options, ...hints];
    this.name = this.option('connector', 'connector.type')?.value.text ?? '';
    this.format = this.option('format', 'value.format', 'format.type')?.value.text;
  }

  option(...keys: string[]): Option | undefined {
    return optionIn(this.options, ...keys);
  }

  formatOption(name: string): Option | undefined {
    return this.option(`${this.format}.${name}`, `value.${this.format}.${name}`);
  }

  /** Whether Flink makes its rows up. */
  get generates(): boolean {
    return CONNECTOR_KINDS[this.name] === 'generator';
  }

  get isKnown(): boolean {
    return Object.hasOwn(CONNECTOR_KINDS, this.name);
  }

  get isLog(): boolean {
    return isLogConnector(this.name);
  }

  /** Whether it reads a database's own log, for which a dump of Debezium's topic stands in. */
  get capturesChanges(): boolean {
    return this.isKnown && this.name.endsWith('-cdc');
  }

  get changelog(): Changelog | undefined {
    if (this.name === 'upsert-kafka') return 'upsert';
    if (this.capturesChanges) return 'debezium';
    return Object.hasOwn(FORMATS, this.format ?? '') ? FORMATS[this.format!] : undefined;
  }

  /** Whether its messages are the text that a dump shows. */
  get readsJson(): boolean {
    return /(?:^|-)json$/.test(this.format ?? '');
  }

  /** A METADATA key as a source knows it. Only Kafka's connectors put `value.` before those of their format. */
  metadataOf(key: string): string {
    if (this.capturesChanges) return `value.${Object.hasOwn(CDC_METADATA, key) ? CDC_METADATA[key] : key}`;
    const isOfFormat = this.changelog && !this.isLog && Object.hasOwn(VALUE_METADATA[this.changelog], key);
    return isOfFormat ? `value.${key}` : key;
  }

  private checkChangelog(): void {
    const { changelog, name, format = '', table } = this;
    const [connector, formatOption] = [this.option('connector'), this.option('format', 'value.format')];
    const other =
      /^upsert-|-cdc$/.test(name) && !this.isKnown
        ? connector
        : !changelog && /^(?:debezium|canal|maxwell|ogg|changelog)-/.test(format) && formatOption;
    if (other)
      throw ownLimit(
        other,
        `the updates and deletes of '${other.value.text}'`,
        "Declare the table with 'debezium-json' or 'upsert-kafka', and give it such a dump.",
      );
    if (!changelog) return;
    if (changelog === 'upsert' && !table.syntax.key)
      throw refusalAt(
        connector!,
        "An 'upsert-kafka' table needs a primary key, which says what a message replaces. Add PRIMARY KEY (…) NOT ENFORCED.",
      );
    if (changelog === 'upsert' && Object.hasOwn(FORMATS, format))
      throw refusalAt(
        formatOption!,
        `An 'upsert-kafka' table takes whole rows, and '${format}' gives changes. Use 'json', or the 'kafka' connector.`,
      );
    const filter = this.formatOption('database.include') ?? this.formatOption('table.include');
    if (filter)
      throw ownLimit(filter, `'${filter.key}'`, 'Remove it, and dump only the messages of this table.');
    const known = Object.keys(VALUE_METADATA[changelog]).map((key) => `value.${key}`);
    for (const column of table.syntax.columns) {
      const key = column.metadata && this.metadataOf(column.metadata.key);
      if (!key?.startsWith('value.') || known.includes(key)) continue;
      if (this.capturesChanges) throw ownLimit(column, `the METADATA '${column.metadata!.key}'`);
      throw refusalAt(column, `The format '${format}' has no METADATA '${key}'.${didYouMean(key, known)}`);
    }
  }

  checkReadable(): void {
    const { columns, syntax } = this.table;
    const map = this.readsJson
      ? columns.findIndex(({ type, computed, metadata }) => !computed && !metadata && hasOtherKeys(type))
      : -1;
    if (map >= 0)
      throw refusalAt(syntax.columns[map]!, "Flink's JSON format reads only a MAP whose keys are STRING.");
    this.checkChangelog();
    if (CONNECTOR_KINDS[this.name] === 'sink')
      throw refusalAt(
        this.option('connector', 'connector.type')!,
        `A '${this.name}' table can be written, but not read.`,
      );
    if (!this.isKnown && !this.changelog && syntax.key)
      throw ownLimit(
        syntax.key[0]!,
        'a source with a primary key and a connector that it does not know, since its rows may change',
      );
    if (this.format === 'raw')
      throw ownLimit(
        this.option('format', 'value.format')!,
        "the 'raw' format",
        "Declare the message's fields, with 'json'.",
      );
  }
}
