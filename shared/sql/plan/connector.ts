import { ownLimit, refusalAt } from '../../expression/sql/syntax';
import type { FieldType } from '../../schema/field-type';
import type { Option } from '../parse/syntax';
import { optionIn, type Table } from '../resolve/table';

function hasOtherKeys(type: FieldType): boolean {
  if (type.kind === 'MAP') return type.key.kind !== 'STRING' || hasOtherKeys(type.value);
  if (type.kind === 'ROW') return type.fields.some((field) => hasOtherKeys(field.type!));
  return type.kind === 'ARRAY' && hasOtherKeys(type.element);
}

/**
 * What a connector is to a job that reads it. A `log` has partitions that never end, and makes a watermark for each.
 * For the others, Flink makes one after the source.
 */
const KINDS: Readonly<Record<string, 'log' | 'plain' | 'generator' | 'sink'>> = {
  kafka: 'log',
  filesystem: 'plain',
  jdbc: 'plain',
  socket: 'plain',
  datagen: 'generator',
  faker: 'generator',
  print: 'sink',
  blackhole: 'sink',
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
    return KINDS[this.name] === 'generator';
  }

  get isKnown(): boolean {
    return Object.hasOwn(KINDS, this.name);
  }

  /** One that is not known is taken for a log. */
  get isLog(): boolean {
    return !this.isKnown || KINDS[this.name] === 'log';
  }

  checkReadable(): void {
    const { columns, syntax } = this.table;
    const map =
      this.format === 'json'
        ? columns.findIndex(({ type, computed, metadata }) => !computed && !metadata && hasOtherKeys(type))
        : -1;
    if (map >= 0)
      throw refusalAt(syntax.columns[map]!, "Flink's JSON format reads only a MAP whose keys are STRING.");
    const changelog = /^upsert-|-cdc$/.test(this.name)
      ? this.option('connector')
      : /^(?:debezium|canal|maxwell|ogg|changelog)-/.test(this.format ?? '') &&
        this.option('format', 'value.format');
    if (changelog)
      throw ownLimit(
        changelog,
        `a table of updates and deletes, as '${changelog.value.text}' gives, from a script`,
      );
    if (KINDS[this.name] === 'sink')
      throw refusalAt(
        this.option('connector', 'connector.type')!,
        `A '${this.name}' table can be written, but not read.`,
      );
    if (!this.isKnown && syntax.key)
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
