import { DAY } from '../../base/duration';
import { capitalise } from '../../base/words';
import { call, durationCode } from '../../codegen/java';
import { infoOf, keyed, keyedBy, pairOf, type Flow, type JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import type { GraphNode } from '../../schema/graph';
import { SIDES } from '../../schema/stream';
import type { join } from './type';

/** An interval join needs bounds. These are as good as none. */
const UNBOUNDED = 36_500_000 * DAY;

export function writeJoin(job: JobWriter, node: GraphNode<(typeof join)['settings']>): void {
  if (node.settings.dialect === 'sql') {
    throw onlyInSql(
      node,
      "The DataStream API's interval join treats late records, null keys and the watermark otherwise than Flink SQL's.",
      ['dialect'],
    );
  }
  if (node.settings.where !== undefined)
    throw onlyInSql(node, 'Tidemark does not write a SQL condition as Java.', ['where']);
  const { lower = -UNBOUNDED, upper = UNBOUNDED } = node.settings;
  const [left, right] = job.inputsOf(node) as [Flow, Flow];
  const { type, make } = pairOf(job, node, 'Math.max(left.eventTime(), right.eventTime())');
  const tags = node.outputs.some(({ late }) => late)
    ? [left, right].map((side, index) => job.tag(`${node.id} late ${SIDES[index]}`, side.type.name))
    : [];
  const code = job.operator(
    node,
    keyed(left, right),
    [
      call('intervalJoin', [`${right.code}.${keyedBy(right, left)}`]),
      `between(${durationCode(lower)}, ${durationCode(upper)})`,
      ...tags.map((tag, index) => `sideOutput${capitalise(SIDES[index]!)}LateData(${tag})`),
      call('process', [
        call(`new Pairs<${left.type.name}, ${right.type.name}, ${type.name}>`, [make]),
        infoOf(type),
      ]),
    ],
    { type },
  );
  if (tags.length > 0)
    job.lateOutput(
      node,
      job.merge(
        node,
        [left, right].map((side, index) => ({
          code: `${code}.getSideOutput(${tags[index]})`,
          type: side.type,
        })),
      ),
    );
}
