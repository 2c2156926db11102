import { formatDuration } from '../../base/duration';
import { ownLimit, refusalAt } from '../../expression/sql/syntax';
import { typeText } from '../../expression/sql/types';
import { isNormalized } from '../../input/changelog/settings';
import { SEPARATORS } from '../../input/separators';
import {
  ALIGNMENT_GROUP,
  EMIT_STRATEGY,
  IDLE_TIMEOUT,
  MAX_DRIFT,
  REPEATS_CHANGES,
  TABLE_IDLE_TIMEOUT,
  TIME_ZONE,
  USUAL_INTERVAL,
  WATERMARK_INTERVAL,
} from '../../schema/flink-options';
import { KEY_GROUPS } from '../../schema/run-settings';
import type { Option } from '../parse/syntax';
import { columnTerm, type RelationOf } from '../resolve/relation';
import type { Table, TableColumn } from '../resolve/table';
import { durationText } from '../../expression/sql/lengths';
import { Connector } from './connector';
import type { Drawing, Lever, Levers } from './drawing';
import { selected, textOf, type Flow } from './flow';
import { madeUpFor, type Clues } from './made-up';
import { choiceIn, integerIn, isOn, timeoutIn } from './options';
import { settingLever, type JobSettings } from './settings';

const primaryKeyOf = ({ syntax }: Table): string[] | undefined => syntax.key?.map(({ text }) => text);

/** Where a column comes from if that is the message's key, and not its value. */
function keyPartOf(connector: Connector, { name }: TableColumn): string | undefined {
  const keys =
    connector.changelog === 'upsert'
      ? primaryKeyOf(connector.table)
      : connector
          .option('key.fields')
          ?.value.text.split(';')
          .map((each) => each.trim());
  if (
    !keys?.includes(name) ||
    choiceIn(connector.option('value.fields-include'), 'ALL', 'EXCEPT_KEY') !== 'EXCEPT_KEY'
  )
    return undefined;
  if (connector.option('key.format')?.value.text === 'raw') return 'key';
  return `key.${name.slice(connector.option('key.fields-prefix')?.value.text.length ?? 0)}`;
}

function separatorIn(option: Option | undefined): string | undefined {
  if (!option) return undefined;
  const separator = option.value.text.replace(/^\\(?:t|u0009)$/, '\t');
  if (Object.hasOwn(SEPARATORS, separator)) return separator;
  throw ownLimit(option, 'a CSV table whose delimiter is not a comma, a semicolon, a tab or a bar');
}

/** How the rows of a file are read. A dump of a binary format is not the bytes that Flink reads, so any form of a time will do. */
function readingOf(connector: Connector): object {
  const { format } = connector;
  const standard = choiceIn(connector.formatOption('timestamp-format.standard'), 'SQL', 'ISO-8601');
  const prefix = formatPrefix(connector);
  return {
    scriptFormat: prefix === 'json' ? undefined : prefix,
    timestamps: connector.readsJson || format === 'csv' ? standard : 'any',
    separator: format === 'csv' ? separatorIn(connector.formatOption('field-delimiter')) : undefined,
    byPosition: format === 'csv' || undefined,
    ignoreParseErrors: isOn(connector.formatOption('ignore-parse-errors')),
    failOnMissingField: isOn(connector.formatOption('fail-on-missing-field')),
  };
}

/** A table is read as a stream, as the versions of a temporal join by event time, or whole and at once for a lookup. */
type Use = 'stream' | 'versions' | 'static';

function changelogOf(connector: Connector, use: Use, { ttl, repeatsChanges }: JobSettings): object {
  const { changelog, table, format } = connector;
  if (!changelog) return {};
  if (repeatsChanges && !table.syntax.key)
    throw refusalAt(
      table.at,
      `With 'table.exec.source.cdc-events-duplicate', a changelog needs a primary key to tell repeats by. Add PRIMARY KEY (…) NOT ENFORCED to ${table.name}.`,
    );
  const wrapper = isOn(connector.formatOption('schema-include')) ? 'schema' : 'none';
  const settings = {
    changelog,
    normalize: (repeatsChanges && changelog !== 'upsert' && use !== 'versions') || undefined,
    versioned: use === 'versions' && changelog === 'upsert' ? true : undefined,
    wrapper: format === 'debezium-json' ? wrapper : undefined,
  };
  return { ...settings, ttl: isNormalized(settings) ? ttl.value : undefined };
}

/** Draws each table that is read as a source, with its watermark. */
export class Sources {
  /** With the id of its source node. */
  readonly read: { connector: Connector; use: Use; node: string; flow: Flow }[] = [];

  constructor(
    readonly drawing: Drawing,
    private readonly settings: JobSettings,
    private readonly clues: Clues,
  ) {}

  flowOf(scan: RelationOf<'scan'>): Flow {
    return this.flowFor(scan, 'stream');
  }

  /** For the right of a temporal join by event time, before which Flink does not normalise a changelog. */
  versionedFlowOf(scan: RelationOf<'scan'>): Flow {
    const { changelog } = new Connector(scan.table, scan.hints);
    const differs = isNormalized({ changelog, normalize: this.settings.repeatsChanges });
    return this.flowFor(scan, differs ? 'versions' : 'stream');
  }

  staticFlowOf(scan: RelationOf<'scan'>): Flow {
    if (this.changes(scan)) throw ownLimit(scan.at, 'a lookup in a table of updates and deletes');
    return this.flowFor(scan, 'static');
  }

  changes({ table, hints }: RelationOf<'scan'>): boolean {
    return new Connector(table, hints).changelog !== undefined;
  }

  private flowFor({ table, hints, columns, at }: RelationOf<'scan'>, use: Use): Flow {
    const said = (options: typeof hints): string =>
      JSON.stringify(options.map(({ key, value }) => [key, value.text]));
    let known = this.read.find(
      ({ connector, use: own }) =>
        own === use && connector.table === table && said([...connector.hints]) === said(hints),
    );
    if (!known) this.read.push((known = this.draw(new Connector(table, hints), use)));
    this.drawing.ranges.get(known.node)!.push({ from: at.from, to: at.to });
    return { ...known.flow, columns };
  }

  private draw(connector: Connector, use: Use): Sources['read'][number] {
    const { table } = connector;
    const { zone, run } = this.settings;
    connector.checkReadable();
    const isStatic = use === 'static';
    const held = table.columns.filter(({ computed, time }) => !computed || time === 'event');
    const flow: Flow = {
      node: '',
      columns: table.columns,
      fields: table.columns.map((column) => (held.includes(column) ? [column.name] : undefined)),
      names: held.map(({ name }) => name),
      clock: table.columns.flatMap(({ time }, index) => (time === 'event' && !isStatic ? index : [])),
      plain: true,
    };
    const columns = held.map((column) => ({
      name: column.name,
      type: typeText(column.type),
      computed: column.computed && textOf(column.computed, flow),
      metadata: column.metadata ? connector.metadataOf(column.metadata.key) : keyPartOf(connector, column),
      notNull: (column.notNull && !column.computed) || undefined,
    }));
    const stated = integerIn(connector.option('scan.parallelism'), 1, KEY_GROUPS);
    const parallelism =
      connector.isLog && !isStatic ? (stated ?? (run.parallelism as number | undefined)) : undefined;
    const topics = connector
      .option('topic')
      ?.value.text.split(';')
      .map((topic) => topic.trim())
      .filter(Boolean);
    const settings = {
      table: table.name,
      topics: topics?.length ? topics : undefined,
      columns,
      ...changelogOf(connector, use, this.settings),
      static: isStatic || undefined,
      primaryKey: primaryKeyOf(table),
      eventTime: isStatic ? undefined : table.watermark?.column,
      timeZone: zone === 'UTC' ? undefined : zone,
      ...readingOf(connector),
      parallelism,
      madeUp: madeUpFor(connector, this.clues, parallelism),
    };
    const levers: Levers = {
      parallelism: (value: number | undefined, text) =>
        text.option(connector, 'scan.parallelism', value?.toString()),
      timeZone: settingLever(TIME_ZONE),
      ttl: this.settings.ttl.lever,
      normalize: (value: boolean, text) => text.setting(REPEATS_CHANGES, value ? 'true' : undefined),
      timestamps: (value: string, text) =>
        text.option(connector, formatKey(connector, 'timestamp-format.standard'), value),
      ignoreParseErrors: (value: boolean, text) =>
        text.option(connector, formatKey(connector, 'ignore-parse-errors'), String(value)),
    };
    const node = this.drawing.add({ type: 'source', label: table.name, settings, at: [table.at], levers });
    const timed = {
      ...flow,
      node: table.watermark && !isStatic ? this.drawWatermark(connector, node) : node,
    };
    return { connector, use, node, flow: this.withComputed(table, timed) };
  }

  /** As in Flink, only the row time is computed in the source. Processing time is read where it is used. */
  private withComputed({ name, columns, syntax }: Table, flow: Flow): Flow {
    const first = columns.findIndex(({ computed, time }) => computed && !time);
    if (first < 0) return flow;
    const terms = columns.map(({ computed, time }, index) =>
      computed && !time ? computed : columnTerm(columns, index),
    );
    const place = { drawing: this.drawing, owner: name, at: syntax.columns[first]! };
    return selected(place, flow, { terms, columns, clause: 'COLUMNS' });
  }

  private drawWatermark(connector: Connector, source: string): string {
    const { isLog, table } = connector;
    const { delay, syntax } = table.watermark!;
    if (delay === undefined)
      throw ownLimit(syntax.value, 'a WATERMARK other than its own column less a fixed interval');
    const own = (key: string): ReturnType<Connector['option']> => (isLog ? connector.option(key) : undefined);
    const { watermarkInterval: interval = USUAL_INTERVAL, idleAfter } = this.settings;
    const onEvent = choiceIn(own(EMIT_STRATEGY), 'on-periodic', 'on-event') === 'on-event';
    const settings = {
      dialect: 'sql',
      delay: formatDuration(delay),
      idleAfter:
        interval === 0 ? undefined : own(TABLE_IDLE_TIMEOUT) ? timeoutIn(own(TABLE_IDLE_TIMEOUT)) : idleAfter,
      emitEvery: interval === USUAL_INTERVAL ? undefined : formatDuration(interval),
      emitAbove: interval > 0 && (onEvent || !isLog) ? formatDuration(onEvent ? 0 : interval) : undefined,
      perPartition: isLog ? undefined : false,
      maxDrift: own(ALIGNMENT_GROUP) && timeoutIn(own(MAX_DRIFT)),
    };
    const forTable =
      (key: string): Lever =>
      (value: number | undefined, text) =>
        isLog
          ? text.option(connector, key, value === undefined ? undefined : durationText(value))
          : undefined;
    const levers: Levers = {
      delay: (value: number, text) => [text.shifted(syntax.value, syntax.column, -value)],
      // With an interval of 0, a real log emits no watermark at all.
      emitEvery: (value: number, text) =>
        value === 0 && isLog ? undefined : text.setting(WATERMARK_INTERVAL, durationText(value)),
      emitAbove: (value: number | undefined, text) =>
        isLog && !value
          ? text.option(connector, EMIT_STRATEGY, value === 0 ? 'on-event' : undefined)
          : undefined,
      idleAfter: (value, text, scope) => {
        const isOwn = isLog && (scope === 'table' || own(TABLE_IDLE_TIMEOUT));
        return (isOwn ? forTable(TABLE_IDLE_TIMEOUT) : settingLever(IDLE_TIMEOUT, durationText))(
          value,
          text,
          scope,
        );
      },
      maxDrift: (value, text, scope) => {
        const drift = forTable(MAX_DRIFT)(value, text, scope);
        const group = value === undefined ? undefined : (own(ALIGNMENT_GROUP)?.value.text ?? table.name);
        return drift && [...text.option(connector, ALIGNMENT_GROUP, group)!, ...drift];
      },
    };
    return this.drawing.add(
      { type: 'watermark', label: `${table.name} watermark`, settings, at: [syntax], levers },
      source,
    );
  }
}

/** A connector with no format decodes its rows itself. */
function formatPrefix(connector: Connector): string {
  return `${connector.option('value.format') ? 'value.' : ''}${connector.format ?? (connector.name || 'json')}`;
}

function formatKey(connector: Connector, name: string): string {
  return `${formatPrefix(connector)}.${name}`;
}
