import { ownLimit } from '../../expression/sql/syntax';
import type { Option } from '../parse/syntax';
import { optionIn, type Table } from '../resolve/table';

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
    return this.name === 'datagen' || this.name === 'faker';
  }

  /** Whether it reads partitions that never end, and makes a watermark for each. For any other, Flink makes one after the source. */
  get isLog(): boolean {
    return !this.generates && !['filesystem', 'jdbc', 'socket'].includes(this.name);
  }

  refuseChanges(): void {
    const changelog = /^upsert-|-cdc$/.test(this.name)
      ? this.option('connector')
      : /^(?:debezium|canal|maxwell|ogg|changelog)-/.test(this.format ?? '') &&
        this.option('format', 'value.format');
    if (changelog)
      throw ownLimit(
        changelog,
        `a table of updates and deletes, as '${changelog.value.text}' gives, from a script`,
      );
    if (this.format === 'raw')
      throw ownLimit(
        this.option('format', 'value.format')!,
        "the 'raw' format",
        "Declare the message's fields, with 'json'.",
      );
  }
}
