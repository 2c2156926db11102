import { sqlName } from '../../expression/sql/words';
import type { GraphNode } from '../../schema/graph';
import type { ScriptWriter } from './script-writer';
import type { Options } from './settings';

const SERVERS = 'properties.bootstrap.servers';

/** The options that say where a table is, and change no result. */
const ADDRESS =
  /^(?:topic(?:-pattern)?|path|url|hostname|port|username|password|\w+-name|properties\.(?!transaction).*|scan\.startup\..*)$/;

/** Those that nodes around a source stand for. */
const OF_OTHER_NODES = /^scan\.(?:watermark\..*|parallelism)$/;

const matching = (options: Options, test: (key: string) => boolean): Options =>
  Object.fromEntries(Object.entries(options).filter(([key]) => test(key)));

export const primaryKey = (names: readonly string[]): string =>
  `PRIMARY KEY (${names.map(sqlName).join(', ')}) NOT ENFORCED`;

/** A format's own options go under its name, and under `value.` where messages have a key too. */
export function formatOptions(format: string, own: Options, prefix = ''): Options {
  const prefixed = Object.entries(own).map(([key, value]) => [`${prefix}${format}.${key}`, value] as const);
  return { [`${prefix}format`]: format, ...Object.fromEntries(prefixed) };
}

/** All the options that a node's table had in an earlier script, if they still hold. */
export function keptOptions({ target }: ScriptWriter, node: GraphNode): Options | undefined {
  const { options, isEdited } = target.former.get(node.id) ?? {};
  if (!options?.connector || isEdited || target.connector !== 'kafka') return undefined;
  const own = matching(options, (key) => !OF_OTHER_NODES.test(key));
  return target.brokers && options.connector.endsWith('kafka') ? { ...own, [SERVERS]: target.brokers } : own;
}

/** A table's connector and where it is: as an earlier script had that, or else as `usual` says. */
export function addressed(script: ScriptWriter, node: GraphNode, connector: string, usual: Options): Options {
  const { brokers, former } = script.target;
  const { options } = former.get(node.id) ?? {};
  const family = (name = ''): string => name.replace(/^upsert-/, '');
  const isSame = options && family(options.connector) === family(connector);
  const known = isSame
    ? matching(options, (key) => ADDRESS.test(key) && !(key.startsWith('scan.') && connector !== 'kafka'))
    : {};
  if (options)
    script.notes.add(
      `${node.name} is not as in the script that it came from, so it is a '${connector}' table with new options${isSame ? ' at the same address' : ''}. Check its format.`,
    );
  const servers = connector.endsWith('kafka') ? (brokers ?? known[SERVERS] ?? 'localhost:9092') : undefined;
  if (servers && !brokers && !known[SERVERS])
    script.notes.add(
      `A table with no brokers of its own is on ${servers}. Set '${SERVERS}', and any other client property under 'properties.'.`,
    );
  const own: Options = { connector, ...usual, ...known, [SERVERS]: servers };
  return own['topic-pattern'] ? { ...own, topic: undefined } : own;
}
