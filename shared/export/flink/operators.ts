import { DAY, MINUTE } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { capitalise } from '../../base/words';
import { condition, expressionCode, fieldCode, type Code } from '../../codegen/expressions';
import { call, chained, durationCode, indent, literal } from '../../codegen/java';
import { extended, keySelector, type Flow, type JobWriter } from '../../codegen/job-writer';
import type { RecordType } from '../../codegen/types';
import { parseExpression } from '../../expression/parse';
import { SIDES } from '../../graph/wiring';
import { dedupe } from '../../nodes/dedupe/type';
import { enrich } from '../../nodes/enrich/type';
import { filter } from '../../nodes/filter/type';
import { join } from '../../nodes/join/type';
import { keyBy } from '../../nodes/key-by/type';
import { map } from '../../nodes/map/type';
import { idFieldsOf, sink, type SinkSettings } from '../../nodes/sink/type';
import { writeWatermark } from '../../nodes/source/java';
import { trailing } from '../../nodes/trailing/type';
import { watermark } from '../../nodes/watermark/type';
import { aggregatesCode, writeWindow } from '../../nodes/window/java';
import { window } from '../../nodes/window/type';
import type { Aggregates } from '../../operator/aggregator';
import { isA, type GraphNode } from '../../schema/graph';

/** An interval join needs bounds. These are as good as none. */
const UNBOUNDED = 36_500_000 * DAY;
/** The most that a Kafka broker allows unless it is told otherwise. */
const LONGEST_TRANSACTION = 15 * MINUTE;

const keyedBy = (flow: Flow, other = flow): string =>
  `keyBy(${keySelector(flow.key!, other.key)}, Types.STRING)`;
const infoOf = ({ name }: RecordType): string => `TypeInformation.of(${name}.class)`;

/** The record of a pair, and the function that makes one. */
function pairOf(job: JobWriter, node: GraphNode, time: string): { type: RecordType; make: string } {
  const [left, right] = job.inputsOf(node);
  const type = job.types.declare(
    node.id,
    'Pair',
    new Map(Object.entries({ left: left!.type, right: right!.type })),
  );
  return { type, make: `(left, right) -> new ${type.name}(left, right, ${time})` };
}

function writeJoin(job: JobWriter, node: GraphNode, lower = -UNBOUNDED, upper = UNBOUNDED): void {
  const [left, right] = job.inputsOf(node) as [Flow, Flow];
  const { type, make } = pairOf(job, node, 'Math.max(left.eventTime(), right.eventTime())');
  const tags = node.outputs.some(({ late }) => late)
    ? [left, right].map((side, index) => job.tag(`${node.id} late ${SIDES[index]}`, side.type.name))
    : [];
  const code = job.operator(node, type, left.code, [
    keyedBy(left, right),
    call('intervalJoin', [`${right.code}.${keyedBy(right, left)}`]),
    `between(${durationCode(lower)}, ${durationCode(upper)})`,
    ...tags.map((tag, index) => `sideOutput${capitalise(SIDES[index]!)}LateData(${tag})`),
    call('process', [
      call(`new Pairs<${left.type.name}, ${right.type.name}, ${type.name}>`, [make]),
      infoOf(type),
    ]),
  ]);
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

function writeEnrich(job: JobWriter, node: GraphNode, byEventTime: boolean, keep: boolean): void {
  const [left, right] = job.inputsOf(node) as [Flow, Flow];
  const { type, make } = pairOf(job, node, 'left.eventTime()');
  const classes = [...(byEventTime ? [left] : []), right].map((side) => `${side.type.name}.class`);
  const lookUp = call(
    `new ${byEventTime ? 'Temporal' : 'Latest'}Join<${left.type.name}, ${right.type.name}, ${type.name}>`,
    [...classes, String(keep), make],
  );
  job.operator(node, type, left.code, [
    keyedBy(left, right),
    call('connect', [`${right.code}.${keyedBy(right, left)}`]),
    call('process', [lookUp, infoOf(type)]),
  ]);
}

function writeTrailing(job: JobWriter, node: GraphNode, size: number, specs: Aggregates): void {
  const [input] = job.inputsOf(node) as [Flow];
  const { code: aggregator, results } = aggregatesCode(input.type, specs);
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
  const code = job.operator(
    node,
    type,
    input.code,
    [keyedBy(input), call('process', [over, infoOf(type)])],
    key,
  );
  job.lateOutput(node, { code: `${code}.getSideOutput(${tag})`, type: input.type });
}

function writeSink(job: JobWriter, node: GraphNode, settings: SinkSettings): void {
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
  const output = call(`new Output<${type.name}>`, [
    literal(job.slugs.get(node)!),
    `Delivery.${settings.delivery.toUpperCase()}`,
    ids.length > 0 ? keySelector(ids) : 'null',
    durationCode(timeout),
  ]);
  job.statements.push(`${chained(call('io.write', [code, output]), job.named(node))};`);
}

/** Any node but a source. */
export function writeOperator(job: JobWriter, node: GraphNode): void {
  const [input] = job.inputsOf(node) as [Flow];
  const compiled = (text: string): Code =>
    expressionCode(parseExpression(text), input.type, node.inputs[0]!.stream.timeless);
  if (isA(node, watermark)) writeWatermark(job, node);
  else if (isA(node, keyBy))
    job.output(node, { ...input, key: node.settings.field.map((field) => fieldCode(input.type, field)) });
  else if (isA(node, filter))
    job.operator(
      node,
      input.type,
      input.code,
      [`filter(row -> ${condition(compiled(node.settings.where))})`],
      input.key,
    );
  else if (isA(node, map)) {
    const { type, code, key } = extended(
      job,
      node,
      input,
      new Map(Object.entries(node.settings.set).map(([field, text]) => [field, compiled(text)])),
    );
    job.operator(node, type, input.code, [call('map', [`row -> ${code}`])], key);
  } else if (node.type.name === 'union') {
    const { code, type } = job.merge(node, job.inputsOf(node));
    // An operator of its own merges the watermarks here, and shows in Flink's UI.
    job.operator(node, type, code, ['map(row -> row)']);
  } else if (isA(node, window)) writeWindow(job, node);
  else if (isA(node, join)) writeJoin(job, node, node.settings.lower, node.settings.upper);
  else if (isA(node, enrich))
    writeEnrich(job, node, node.settings.time === 'event', node.settings.unmatched === 'keep');
  else if (isA(node, trailing)) writeTrailing(job, node, node.settings.size, node.settings.aggregates);
  else if (isA(node, dedupe))
    job.operator(
      node,
      input.type,
      input.code,
      [
        keyedBy(input),
        `process(new Dedupe<${input.type.name}>(${durationCode(node.settings.ttl)}), ${infoOf(input.type)})`,
      ],
      input.key,
    );
  else if (isA(node, sink)) writeSink(job, node, node.settings);
  else throw new BadInput({ node: node.id, message: `A ${node.type.name} node does not export yet.` });
}
