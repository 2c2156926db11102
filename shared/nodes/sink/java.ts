import { MINUTE } from '../../base/duration';
import { fieldCode } from '../../codegen/expressions';
import { call, chained, durationCode, literal } from '../../codegen/java';
import { keySelector, type JobWriter } from '../../codegen/job-writer';
import { idFieldsOf, type SinkNode } from './type';

/** The most that a Kafka broker allows unless it is told otherwise. */
const LONGEST_TRANSACTION = 15 * MINUTE;

export function writeSink(job: JobWriter, node: SinkNode): void {
  const { settings } = node;
  const { code, type } = job.merge(node, job.inputsOf(node));
  const ids = idFieldsOf(settings, node.stream).map((field) => fieldCode(type, field));
  const transactional = settings.delivery === 'transactional';
  const timeout = transactional ? (settings.transactionTimeout ?? LONGEST_TRANSACTION) : undefined;
  if (transactional && settings.transactionTimeout === undefined)
    job.notes.push(
      `Kafka has no transaction without a timeout, so ${node.name} gets 15m, the most that a broker allows by default.`,
    );
  if (transactional && settings.readUncommitted)
    job.notes.push(`Reading uncommitted data is up to the consumer of ${node.name}, not the job.`);
  if (settings.notNull) job.notes.push(`${node.name} does not check for nulls in the export.`);
  const output = call(`new Output<${type.name}>`, [
    literal(job.slugs.get(node)!),
    `Delivery.${settings.delivery.toUpperCase()}`,
    ids.length > 0 ? keySelector(ids) : 'null',
    durationCode(timeout),
  ]);
  job.statements.push(`${chained(call('io.write', [code, output]), job.named(node))};`);
}
