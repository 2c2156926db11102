import { sqlName } from '../../expression/sql/words';
import type { ScriptWriter } from './script-writer';
import type { Options } from './settings';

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
  return { connector, ...usual, ...(known.connector === connector && known), [SERVERS]: servers };
}

const SERVERS = 'properties.bootstrap.servers';
