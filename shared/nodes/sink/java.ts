import { transactionTimeoutOf } from '../../codegen/delivery-notes';
import { fieldCode } from '../../codegen/expressions';
import { call, chained, durationCode, literal } from '../../codegen/java';
import { keySelector, setParallelism, spread, type JobWriter } from '../../codegen/job-writer';
import { idFieldsOf, type SinkNode } from './type';

export function writeSink(job: JobWriter, node: SinkNode): void {
  const { settings } = node;
  const input = job.merge(node, job.inputsOf(node));
  const ids = idFieldsOf(settings, node.stream).map((field) => fieldCode(input.type, field));
  if (settings.delivery === 'transactional' && settings.readUncommitted)
    job.notes.push(`Reading uncommitted data is up to the consumer of ${node.name}, not the job.`);
  if (settings.notNull) job.notes.push(`${node.name} does not check for nulls in the export.`);

  const [name, timeout] = [literal(job.slugs.get(node)!), transactionTimeoutOf(node)];
  const output =
    timeout === undefined
      ? call(`Output.<${input.type.name}>atLeastOnce`, [name, ids.length > 0 ? keySelector(ids) : 'null'])
      : call('Output.exactlyOnce', [name, durationCode(timeout)]);
  // The writes of one id must stay in order, whatever keyed them before.
  const rows = spread(ids.length > 0 ? { ...input, key: ids } : input);
  const write =
    settings.delivery === 'webhook'
      ? call('Webhook.write', ['io', rows.code, output])
      : call('io.write', [rows.code, output]);
  job.statements.push(`${chained(write, [setParallelism(rows), ...job.named(node)])};`);
}
