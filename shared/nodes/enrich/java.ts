import { call } from '../../codegen/java';
import { infoOf, keyed, keyedBy, pairOf, type Flow, type JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import type { GraphNode } from '../../schema/graph';
import type { enrich } from './type';

export function writeEnrich(job: JobWriter, node: GraphNode<(typeof enrich)['settings']>): void {
  const setting = (['where', 'ttl'] as const).find((name) => node.settings[name] !== undefined);
  if (setting ?? node.inputs.some(({ stream }) => stream.changesFrom)) {
    const what = setting ? { where: 'a condition', ttl: 'a time to live' }[setting] : 'updates and deletes';
    throw onlyInSql(node, `A Java export cannot write an Enrich with ${what}.`, setting && [setting]);
  }
  const [byEventTime, keep] = [node.settings.time === 'event', node.settings.unmatched === 'keep'];
  const [left, right] = job.inputsOf(node) as [Flow, Flow];
  const { type, make } = pairOf(job, node, 'left.eventTime()');
  const classes = [...(byEventTime ? [left] : []), right].map((side) => `${side.type.name}.class`);
  const lookUp = call(
    `new ${byEventTime ? 'Temporal' : 'Latest'}Join<${left.type.name}, ${right.type.name}, ${type.name}>`,
    [...classes, String(keep), make],
  );
  job.operator(
    node,
    keyed(left, right),
    [call('connect', [`${right.code}.${keyedBy(right, left)}`]), call('process', [lookUp, infoOf(type)])],
    { type },
  );
}
