import { transactionTimeoutOf } from '../../codegen/delivery-notes';
import { fieldCode } from '../../codegen/expressions';
import { call, chained, durationCode, literal } from '../../codegen/java';
import { keySelector, type JobWriter } from '../../codegen/job-writer';
import { idFieldsOf, type SinkNode } from './type';

export function writeSink(job: JobWriter, node: SinkNode): void {
  const { settings } = node;
  const { code, type } = job.merge(node, job.inputsOf(node));
  const ids = idFieldsOf(settings, node.stream).map((field) => fieldCode(type, field));
  if (settings.delivery === 'transactional' && settings.readUncommitted)
    job.notes.push(`Reading uncommitted data is up to the consumer of ${node.name}, not the job.`);
  if (settings.notNull) job.notes.push(`${node.name} does not check for nulls in the export.`);
  const output = call(`new Output<${type.name}>`, [
    literal(job.slugs.get(node)!),
    `Delivery.${settings.delivery.toUpperCase()}`,
    ids.length > 0 ? keySelector(ids) : 'null',
    durationCode(transactionTimeoutOf(node)),
  ]);
  job.statements.push(`${chained(call('io.write', [code, output]), job.named(node))};`);
}
