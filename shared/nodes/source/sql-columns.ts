import { BadInput } from '../../base/problem';
import { list, quote } from '../../base/words';
import { Values } from '../../codegen/sql/column-types';
import { renamed } from '../../codegen/sql/expressions';
import { isStruct, MISSING, partAt, structOf, type Part, type Struct } from '../../codegen/sql/relation';
import { rowTimeOf, standardFor } from '../../codegen/sql/row-time';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { Column, freeName, oneLine, render, sql, type Sql, type Term } from '../../codegen/sql/text';
import { BIGINT, INT, STRING, typeText } from '../../expression/sql/types';
import { sqlName, sqlText } from '../../expression/sql/words';
import { hasEnvelope } from '../../input/fields';
import { VALUE_METADATA } from '../../input/changelog/metadata';
import { declaredColumns } from '../../input/declared/columns';
import { isOfKey } from '../../input/declared/settings';
import type { Events } from '../../input/events';
import type { SourceSettings } from '../../input/source-settings';
import { fieldsOfTime } from '../../input/time/shapes';
import { INSTANT, isTimestamp, type FieldType } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';

/** A column of a source's table. */
export interface TableColumn {
  column: Column;
  computed?: Sql;
  /** As a declared source writes it: `offset`, `key`, `key.id`. */
  metadata?: string;
  notNull?: boolean;
  /** Whether the table has it only if something reads it. */
  isOptional?: boolean;
}

export interface Schema {
  columns: TableColumn[];
  record: Struct;
  time?: Column;
  /** For a source that skips unreadable rows, the condition that the others pass. */
  readable?: Sql;
  timestamps: SourceSettings['timestamps'];
}

/** `prefix` is what the connector leaves off its format's METADATA. */
export function columnLine(own: TableColumn, prefix?: string): Sql {
  const { column, computed, metadata, notNull } = own;
  const name = sqlName(column.name);
  if (computed) return [name, ' AS ', render(computed, (each) => sqlName(each.name))];
  const key = prefix && metadata?.startsWith(prefix) ? metadata.slice(prefix.length) : metadata;
  const origin = key === undefined || isOfKey(own) ? '' : ` METADATA FROM ${sqlText(key)} VIRTUAL`;
  return `${name} ${typeText(column.type)}${notNull ? ' NOT NULL' : ''}${origin}`;
}

function declared({ columns: written, eventTime, timestamps }: SourceSettings): Schema {
  const columns = declaredColumns(written!).map(({ name, type, metadata, notNull }, at): TableColumn => {
    const { computed } = written![at]!;
    const column = new Column(name, type, name === eventTime ? 'plain' : undefined);
    return { column, metadata, notNull, computed: computed && renamed(computed, () => undefined) };
  });
  const all = columns.map(({ column }) => column);
  const time = all.find(({ attribute }) => attribute);
  return { columns, record: structOf(all.map((column) => [column.name, column])), time, timestamps };
}

/** The parts of a message that a table can read. */
const ENVELOPE: Readonly<Record<string, FieldType>> = {
  timestamp: INSTANT,
  partition: INT,
  offset: BIGINT,
  topic: STRING,
  key: STRING,
};

/** The columns of a source that declares none, typed by its rows. */
class Inference implements Schema {
  readonly columns: TableColumn[] = [];
  readonly record: Struct;
  time?: Column;
  readable?: Sql;
  timestamps: Schema['timestamps'] = 'SQL';
  private readonly names: Set<string>;
  private readonly source: SourceSettings;
  private readonly events: Events;
  private readonly timeFields: string[];

  constructor(
    private readonly script: ScriptWriter,
    private readonly node: GraphNode,
    private readonly connector: string,
  ) {
    const source = (this.source = node.settings as SourceSettings);
    const { table, order } = (this.events = script.run.sources.get(node.index)!);
    if (order.length === 0)
      throw this.refusal('It has no rows to take the types of its fields from. Give it some.');
    const eventTime = source.generate ? 'ts' : source.static ? undefined : source.eventTime;
    this.timeFields = eventTime === undefined ? [] : fieldsOfTime(table, eventTime);
    const rows = new Values();
    for (const row of order) rows.add(table.row(row));
    this.names = new Set(rows.fields.keys());
    this.record = structOf(Array.from(rows.fields, ([name, values]) => [name, this.field(name, values)]));
    this.tellOfTypes(rows.fields);
    if (eventTime !== undefined) this.time = this.rowTime();
  }

  private refusal(message: string, setting?: string): BadInput {
    return new BadInput({
      node: this.node.id,
      setting: setting === undefined ? undefined : [setting],
      message,
    });
  }

  private add(name: string, type: FieldType, field: string, more?: Partial<TableColumn>): Column {
    const column = new Column(
      name,
      type,
      isTimestamp(type) && this.timeFields[0] === field ? 'plain' : undefined,
    );
    this.columns.push({ column, ...more });
    return column;
  }

  private field(name: string, values: Values): Part {
    const { file } = this.events.table;
    if (name === 'kafka' && hasEnvelope(this.events.table)) return this.envelope(values);
    if (oneLine(name) !== name || name === '')
      throw this.refusal(`Flink SQL cannot name a column ${quote(name)}. Rename that field in the rows.`);
    return this.add(name, file?.isDecoded && file.instants.has(name) ? INSTANT : values.type, name);
  }

  private envelope({ fields }: Values): Struct {
    const hasKey = this.source.changelog !== 'upsert' && fields.get('key')?.type === STRING;
    const parts = Object.entries(ENVELOPE).filter(([part]) => (part === 'key' ? hasKey : fields.has(part)));
    const columnFor = (part: string, type: FieldType): Column =>
      this.add(freeName(`kafka_${part}`, this.names), type, `kafka.${part}`, {
        metadata: part,
        isOptional: true,
      });
    return { ...structOf(parts.map(([part, type]) => [part, columnFor(part, type)])), isEnvelope: true };
  }

  private tellOfTypes(fields: Values['fields']): void {
    const { script, node } = this;
    const named = (test: (values: Values) => boolean): string =>
      list(
        [...fields].flatMap(([name, values]) => (test(values) ? quote(name) : [])),
        'and',
        8,
      );
    const [mixed, unknown] = [named(({ isMixed }) => isMixed), named(({ isAllNull }) => isAllNull)];
    script.notes.add(
      'The types of its columns come from your rows. Check them against the real schema: a BIGINT cuts off a fraction, and a field that is not declared is not read.',
    );
    if (mixed)
      script.caveat(
        node,
        `In ${node.name}, the values of ${mixed} are of several types, and SQL reads all as text.`,
      );
    if (unknown)
      script.notes.add(`No row of ${node.name} has a value for ${unknown}, so its type, STRING, is a guess.`);
  }

  /** A changelog's time may be that of its envelope. */
  private ofChange(field: string): Column | undefined {
    const offered = Object.entries(VALUE_METADATA[this.source.changelog ?? 'upsert']);
    const [key] =
      offered.find(
        ([name, [own]]) => name.endsWith('timestamp') && own === field.replace(/^payload\./, ''),
      ) ?? [];
    return key === undefined
      ? undefined
      : this.add(freeName('event_time', this.names), INSTANT, field, {
          metadata: `value.${key}`,
          isOptional: true,
        });
  }

  private rowTime(): Column {
    const { script, events, source, timeFields } = this;
    const terms = timeFields
      .map((field) => partAt(this.record, field))
      .map((part) => (isStruct(part) ? MISSING : part));
    const own = terms[0] === MISSING ? this.ofChange(timeFields[0]!) : terms[0];
    if (own instanceof Column && own.attribute) return own;
    const { nodes } = script.run.graph;
    const isAlone = script.run.sources.size === 1 && nodes.every(({ time }) => !(time.windows && time.zone));
    const fields = terms.map((term, at) => ({
      term,
      read: events.table.reader(timeFields[at]!) ?? (() => null),
    }));
    const reading = {
      zone: source.timeZone,
      pattern: source.timeFormat,
      isWallClock: isAlone && source.timeZone === 'UTC',
      skips: source.skipUnreadable,
    };
    const way = terms.includes(MISSING) ? undefined : rowTimeOf(events, fields, reading);
    if (!way)
      throw this.refusal(
        `Tidemark knows no SQL that reads the times in ${list(timeFields.map(quote))}, since their form is unusual or not the same in all rows. Declare the source's columns, with one that computes the time.`,
        'eventTime',
      );
    const time = new Column(freeName('event_time', this.names), way.type, 'plain');
    if (source.skipUnreadable) {
      // A NULL row time fails the job, so such a row gets one that moves no watermark, and is then left out.
      const epoch =
        way.type.kind === 'TIMESTAMP' ? "TIMESTAMP '1970-01-01 00:00:00'" : 'TO_TIMESTAMP_LTZ(0, 3)';
      this.columns.push({ column: time, computed: sql`COALESCE(${way.sql}, ${epoch})` });
      this.readable = sql`${time} <> ${epoch}`;
      return time;
    }
    this.columns.push({ column: time, computed: way.sql, isOptional: true });
    script.choices.push(() => {
      if (way.isText && this.columns.some(({ column, computed }) => column === time && computed))
        script.notes.add(
          `${time.name} in ${this.node.name} is read in the form that your rows have. A time in another form can fail the job.`,
        );
    });
    if (terms.length === 1)
      script.choices.unshift(() => this.declareAsTime(terms[0]!, time, fields[0]!.read));
    return time;
  }

  /** Text that nothing reads as text is declared as the time that it is, if Flink's format can read it so. */
  private declareAsTime(text: Term, time: Column, read: Parameters<typeof standardFor>[1]): void {
    const at = this.columns.findIndex(({ column }) => column === text && !column.isRead);
    const standard = at >= 0 && standardFor(this.events, read, time.type);
    // Flink's CSV format has only SQL's form.
    const isCsv = this.connector === 'filesystem' && this.events.table.file?.cells !== undefined;
    if (!standard || (isCsv && standard !== 'SQL')) return;
    time.name = text.name!;
    this.timestamps = standard;
    this.columns[at] = { column: time };
    this.columns.pop();
  }
}

export function schemaOf(script: ScriptWriter, node: GraphNode, connector: string): Schema {
  return node.settings.columns
    ? declared(node.settings as SourceSettings)
    : new Inference(script, node, connector);
}
