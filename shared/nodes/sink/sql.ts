import { BadInput } from '../../base/problem';
import { list, quote } from '../../base/words';
import { transactionTimeoutOf } from '../../codegen/delivery-notes';
import { onlyInJava } from '../../codegen/refusals';
import { orderBy } from '../../codegen/sql/ranks';
import { extended, plain, termAt, typeOf, withoutEnvelopes, type Relation } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { selected } from '../../codegen/sql/select-list';
import type { Options } from '../../codegen/sql/settings';
import { addressed, formatOptions, keptOptions, primaryKey } from '../../codegen/sql/tables';
import { clause, freeName, lines, oneLine, type Term } from '../../codegen/sql/text';
import { merged } from '../../codegen/sql/union';
import { INT, typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import { MATERIALIZE } from '../../schema/flink-options';
import { upstreamOf } from '../../schema/graph';
import { isUniqueBy } from '../../schema/stream';
import { isMaterializer } from '../materializer';
import { idFieldsOf, type SinkNode } from './type';

const TIMEOUT = 'properties.transaction.timeout.ms';

/** A primary key is of whole columns, so a nested id gets one of its own. So does a table of one row. */
function withKeyColumns(script: ScriptWriter, node: SinkNode): { inputs: Relation[]; key: string[] } {
  const inputs = script.inputsOf(node);
  if (node.settings.delivery !== 'idempotent') return { inputs, key: [] };
  const ids = idFieldsOf(node.settings, node.stream);
  const own = new Set(inputs.flatMap(({ record }) => [...record.fields.keys()]));
  const added: string[] = [];
  const taken = new Set(own);
  const key = (ids.length > 0 ? ids : ['']).map((field) => {
    if (own.has(field)) return field;
    const name = freeName(field.replaceAll('.', '_') || 'id', taken);
    added.push(name);
    for (const [at, input] of inputs.entries())
      inputs[at] = {
        ...input,
        ...extended(input, [[name, field ? termAt(input.record, field) : { sql: '1', type: INT }]]),
      };
    return name;
  });
  if (added.length > 0)
    script.notes.add(`${node.name} has ${list(added.map(quote))} as a further column, for its primary key.`);
  script.caveat(node, `A NULL in the primary key of ${node.name} fails the job.`);
  return { inputs, key };
}

/** Flink puts a materializer before a sink whose key is not that of its changes, unless it is told otherwise. */
function requireUpserts(script: ScriptWriter, node: SinkNode): void {
  const ids = idFieldsOf(node.settings, node.stream);
  for (const { from, stream } of node.inputs) {
    const kept = isMaterializer(from) ? from.inputs[0]!.stream : undefined;
    const isNeeded = stream.changesFrom !== undefined && !isUniqueBy(kept ?? stream, ids);
    const value = kept ? (isNeeded ? undefined : 'FORCE') : 'NONE';
    if (kept ?? isNeeded) script.settings.require(node, MATERIALIZE, value, 'rule for upserts');
  }
}

function optionsOf(script: ScriptWriter, node: SinkNode, hasTimes: boolean): Options {
  const table = script.sinks.get(node)!;
  const { connector, id, digest } = script.target;
  const timeout = transactionTimeoutOf(node);
  const kept = keptOptions(script, node);
  if (kept) return timeout === undefined ? kept : { ...kept, [TIMEOUT]: String(timeout) };
  const slug = script.slugs.get(table)!;
  const isKeyed = node.settings.delivery === 'idempotent';
  const own = { 'timestamp-format.standard': hasTimes ? 'ISO-8601' : undefined };
  const changes =
    node.stream.changesFrom !== undefined || upstreamOf(node).some((each) => script.changing.has(each));
  const format = formatOptions(changes ? 'debezium-json' : 'json', own);
  if (connector === 'filesystem')
    return { ...addressed(script, node, connector, { path: `out/${slug}` }), ...format };
  // A job that wrote to a topic that it reads would feed on itself.
  const topic = script.topics.has(slug) ? `${slug}-out` : slug;
  const address = addressed(script, node, isKeyed ? 'upsert-kafka' : 'kafka', { topic });
  if (isKeyed) return { ...address, 'key.format': 'json', ...formatOptions('json', own, 'value.') };
  if (timeout !== undefined)
    script.notes.add(
      "Give each deployment its own 'sink.transactional-id-prefix'. Two that share one abort each other's transactions.",
    );
  return {
    ...address,
    ...format,
    ...(timeout !== undefined && {
      'sink.delivery-guarantee': 'exactly-once',
      'sink.transactional-id-prefix': `${id}.${slug}.${digest}`,
      [TIMEOUT]: String(timeout),
    }),
  };
}

export function writeSinkTable(script: ScriptWriter, node: SinkNode): void {
  const { delivery, notNull = [] } = node.settings;
  if (delivery === 'webhook') throw onlyInJava(node, 'A webhook', ['delivery']);
  if (delivery === 'idempotent') requireUpserts(script, node);
  const table = script.sinks.get(node)!;
  const { inputs, key } = withKeyColumns(script, node);
  const messages = inputs.map(({ record }) => ({ record: withoutEnvelopes(record) }));
  if (inputs.some(({ record }, at) => typeText(typeOf(record)) !== typeText(typeOf(messages[at]!.record))))
    script.notes.add(
      `${node.name} gets no field "kafka", which is a dump's envelope and no part of a message. To keep some of it, set a field to that with a map.`,
    );
  const { shape, of } = merged(node, messages, inputs.length > 1);
  const columns = Array.from(shape.record.fields, ([name, term]) => ({
    name,
    type: typeOf(term),
    term: term as Term,
  }));
  const odd = columns.find(({ name }) => oneLine(name) !== name);
  if (odd)
    throw new BadInput({
      node: node.id,
      message: `Flink SQL cannot name a column ${quote(odd.name)}. Rename that field.`,
    });
  const declared = columns.map(
    ({ name, type }) =>
      `${sqlName(name)} ${typeText(type)}${notNull.includes(name) && !key.includes(name) ? ' NOT NULL' : ''}`,
  );
  const hasTimes = declared.some((line) => /\bTIMESTAMP/.test(line));
  script.table(
    node,
    table,
    () => [...declared, ...(key.length > 0 ? [primaryKey(key)] : [])],
    () => optionsOf(script, node, hasTimes),
  );

  for (const [at, { from, order }] of inputs.entries()) {
    const terms = columns.map(({ term }) => of(term, at));
    // Flink writes one time attribute at most, and none that is NULL.
    const stamp = terms.findIndex(({ attribute }) => attribute === 'plain');
    const items = (): string =>
      clause(
        'SELECT',
        terms.map((term, place) =>
          selected(place === stamp || !term.attribute ? term : plain(term), columns[place]!),
        ),
      );
    script.insert(node, node.inputs[at]!.from, lines(items, `FROM ${from}`, order && orderBy(order.by)));
  }
}
