import { aggregatesCode } from '../../codegen/aggregates';
import { call, durationCode, indent } from '../../codegen/java';
import { extended, infoOf, keyed, type Flow, type JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import type { GraphNode } from '../../schema/graph';
import type { trailing } from './type';

export function writeTrailing(job: JobWriter, node: GraphNode<(typeof trailing)['settings']>): void {
  const { size, aggregates: specs } = node.settings;
  if (node.settings.time === 'processing' || !node.key) {
    const needs = node.key ? 'by event time' : 'on a keyed stream';
    throw onlyInSql(node, `Tidemark exports a trailing aggregate to Java only ${needs}.`);
  }
  const [input] = job.inputsOf(node) as [Flow];
  const { code: aggregator, results } = aggregatesCode(job.run, node, input.type);
  const {
    type,
    code: make,
    key,
  } = extended(job, node, input, new Map(specs.map(({ as }, index) => [as, results[index]!])));
  const tag = job.tag(`${node.id} late`, input.type.name);
  const over = call(`new Trailing<${input.type.name}, ${type.name}>`, [
    durationCode(size),
    aggregator,
    `(row, results) ->\n${indent(make)}`,
    tag,
  ]);
  const code = job.operator(node, keyed(input), [call('process', [over, infoOf(type)])], { type, key });
  job.lateOutput(node, { code: `${code}.getSideOutput(${tag})`, type: input.type });
}
