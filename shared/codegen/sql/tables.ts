import { sqlName } from '../../expression/sql/words';
import type { ScriptWriter } from './script-writer';
import type { Options } from './settings';

/** Whether the export sets a connector's formats and guarantees. Of any other, it keeps the options that an earlier script gave. */
export const writesOptionsOf = (connector = ''): boolean => /kafka$|^filesystem$/.test(connector);

export const primaryKey = (names: readonly string[]): string =>
  `PRIMARY KEY (${names.map(sqlName).join(', ')}) NOT ENFORCED`;

/** A format's own options go under its name, and under `value.` where messages have a key too. */
export function formatOptions(format: string, own: Options, prefix = ''): Options {
  const prefixed = Object.entries(own).map(([key, value]) => [`${prefix}${format}.${key}`, value] as const);
  return { [`${prefix}format`]: format, ...Object.fromEntries(prefixed) };
}

/** A table's connector and where it is: as an earlier script had that, or else as `usual` says. */
export function addressed(script: ScriptWriter, table: string, connector: string, usual: Options): Options {
  const { brokers, addressOf } = script.target;
  const known = addressOf(table);
  const servers = connector.endsWith('kafka') ? (brokers ?? known[SERVERS] ?? 'localhost:9092') : undefined;
  if (servers && servers !== brokers && servers !== known[SERVERS])
    script.notes.add(
      `Its tables are on ${servers}. Set '${SERVERS}', and any other client property under 'properties.'.`,
    );
  const isSame = known.connector === connector;
  if (known.connector && !isSame)
    script.notes.add(`${table} was a '${known.connector}' table, and is now a '${connector}' one.`);
  const own: Options = { connector, ...usual, ...(isSame && known), [SERVERS]: servers };
  return own['topic-pattern'] ? { ...own, topic: undefined } : own;
}

const SERVERS = 'properties.bootstrap.servers';
