import { BadInput } from '../base/problem';
import { formatNumber } from '../base/words';
import { parseExpression } from '../expression/parse';
import type { Events } from '../input/events';
import type { GraphNode } from '../schema/graph';
import type { Dialect } from '../schema/settings';
import type { RunInput } from '../trace/run-input';
import { expressionCode, sizeOfCode, fieldCode, typed, type Code } from './expressions';
import { call, chained, indent, literal, Names } from './java';
import { onlyInSql } from './refusals';
import {
  fieldsOf,
  isRecord,
  loose,
  RecordTypes,
  unite,
  type Fields,
  type RecordType,
  type Scalar,
  type Type,
} from './types';

/** A method has room for 64 KB of code. */
const LARGEST_EXPRESSION = 10_000;

/** A stream as the Java has it. */
export interface Flow {
  /** The Java that gives it. */
  code: string;
  type: RecordType;
  /** The values that key it. Flink forgets a key at each operator, so each stateful one keys its input anew. */
  key?: Code[];
  /** The Java that gives its number of subtasks, unless that is the job's parallelism. */
  subtasks?: string;
}

/** A source's rows as the job reads them. */
export interface Log {
  node: GraphNode;
  events: Events;
  /** Those that it reads on Kafka, unless an argument names others. */
  topics: readonly string[];
  /** Set when the job cannot read the times as they are written: the field that gets them in epoch milliseconds. */
  addedTime?: string;
}

/** Collects the statements of `Pipeline.define`, and what they need. */
export class JobWriter {
  readonly statements: string[] = [];
  readonly types = new RecordTypes();
  /** By node, the name of its file, its topic and its arguments. */
  readonly slugs = new Map<GraphNode, string>();
  /** By uid, the operators that make watermarks. */
  readonly clocks = new Map<string, { emitEvery: number; idleAfter?: number }>();
  readonly logs: Log[] = [];
  /** Where the job differs from the pipeline, for the user to know. */
  readonly notes: string[] = [];
  /** The nodes whose number of subtasks does not follow the job's parallelism, and why. */
  readonly pinned = new Map<GraphNode, string>();
  private readonly variables = new Names([
    'env',
    'io',
    'row',
    'left',
    'right',
    'window',
    'results',
    'time',
    'flagged',
  ]);
  private readonly main = new Map<GraphNode, Flow>();
  private readonly late = new Map<GraphNode, Flow>();

  constructor(readonly run: RunInput) {
    const names = new Names();
    for (const node of run.graph.nodes)
      if (node.type.inputs === 'none' || node.type.outputs === 'none')
        this.slugs.set(node, names.slug(node.id));
  }

  inputsOf(node: GraphNode): Flow[] {
    return node.inputs.map(({ from, late }) => (late ? this.late : this.main).get(from)!);
  }

  /** One of a node's expressions, on a variable `row` of its input. */
  expression(node: GraphNode, text: string, dialect: Dialect = 'classic'): Code {
    if (dialect === 'sql')
      throw onlyInSql(node, 'Tidemark does not write a SQL expression as Java.', ['dialect']);
    const expression = parseExpression(text);
    if (sizeOfCode(expression) > LARGEST_EXPRESSION) {
      const message = `This has more than ${formatNumber(LARGEST_EXPRESSION)} fields, values and operators, which would not fit in a Java method. Split it among several nodes, or export Flink SQL.`;
      throw new BadInput({ node: node.id, message });
    }
    return expressionCode(expression, this.inputsOf(node)[0]!.type, node.inputs[0]!.stream.timeless);
  }

  /** Declares a variable, and gives its name. */
  local(type: string, stem: string, value: string): string {
    const name = this.variables.variable(stem);
    this.statements.push(`${type} ${name} =\n${indent(value)};`);
    return name;
  }

  /** The calls that give an operator its label, and the uid by which a savepoint finds its state. */
  named(node: GraphNode, part?: string): string[] {
    const suffix = part === undefined ? '' : `/${part}`;
    return [`name(${literal(node.name + suffix)})`, `uid(${literal(node.id + suffix)})`];
  }

  /** Declares a node's operator, whose output becomes the node's. It has the job's parallelism unless it is given `subtasks`. */
  operator(
    node: GraphNode,
    { code: receiver, subtasks }: Pick<Flow, 'code' | 'subtasks'>,
    calls: readonly (string | false)[],
    { type, key }: Pick<Flow, 'type' | 'key'>,
  ): string {
    const why = this.pinned.has(node) ? ` // ${this.pinned.get(node)}` : '';
    const scaled = subtasks !== undefined && `${setParallelism({ subtasks })}${why}`;
    const code = this.local(
      `SingleOutputStreamOperator<${type.name}>`,
      node.id,
      chained(receiver, [...calls, scaled, ...this.named(node)]),
    );
    this.output(node, { code, type, key, subtasks });
    return code;
  }

  /** A node's input for an operator that must have one subtask. */
  alone(node: GraphNode, { code }: Flow, why: string): Pick<Flow, 'code' | 'subtasks'> {
    this.pinned.set(node, why);
    return { code, subtasks: '1' };
  }

  output(node: GraphNode, flow: Flow): void {
    this.main.set(node, flow);
  }

  lateOutput(node: GraphNode, flow: Flow): void {
    this.late.set(node, flow);
  }

  /** Declares the tag of a late output. */
  tag(stem: string, type: string, info = `TypeInformation.of(${type}.class)`): string {
    return this.local(`OutputTag<${type}>`, `${stem} tag`, call('new OutputTag<>', [literal(stem), info]));
  }

  /** Several streams as one, of a record that has the fields of all. */
  merge(node: GraphNode, flows: readonly Flow[]): Flow {
    if (flows.length === 1) return flows[0]!;
    const same = flows.every(({ type }) => type === flows[0]!.type);
    const fields = flows.map(({ type }): Type => fieldsOf(type)).reduce(unite) as Fields;
    const type = same ? flows[0]!.type : this.types.declare(node.id, 'Merged', fields, { parsed: true });
    const [first, ...rest] = flows.map(({ code, subtasks }, index) =>
      same
        ? code
        : this.local(
            `DataStream<${type.name}>`,
            `${node.id} input`,
            chained(code, [
              `map(row -> ${type.name}.from(row.toJson(), row.eventTime()))`,
              setParallelism({ subtasks }),
              ...this.named(node, `input-${index}`),
            ]),
          ),
    );
    type.headers ||= flows.some((flow) => flow.type.headers);
    return { code: `${first}.union(${rest.join(', ')})`, type, subtasks: sharedSubtasks(flows) };
  }
}

/** The call that keeps an operator on the subtasks of its input, and so its rows in order. */
export const setParallelism = ({ subtasks }: Pick<Flow, 'subtasks'>): string | false =>
  subtasks !== undefined && `setParallelism(${subtasks})`;

/** Streams of unequal parallelism merge into one subtask, since dealing their rows out anew would reorder them. */
function sharedSubtasks(flows: readonly Flow[]): string | undefined {
  const [first, ...others] = new Set(flows.map(({ subtasks }) => subtasks ?? 'env.getParallelism()'));
  if (others.length === 0) return flows[0]!.subtasks;
  if ([first, ...others].includes('1')) return '1';
  return `(${others.map((other) => `${first} == ${other}`).join(' && ')} ? ${first} : 1)`;
}

/** A stream for an operator without state. With a key it can go to all of the job's subtasks, each key's rows in order. */
export function spread(flow: Flow): Pick<Flow, 'code' | 'subtasks'> {
  return flow.key && flow.subtasks !== undefined ? keyed(flow) : flow;
}

/** A stream for a keyed operator, which has the job's parallelism. `other` is the other side of a join. */
export const keyed = (flow: Flow, other = flow): Pick<Flow, 'code'> => ({
  code: chained(flow.code, [keyedBy(flow, other)]),
});

/** A key selector. Values go by their text, or by their JSON where 1 and "1" could both occur. */
export function keySelector(key: readonly Code[], other: readonly Code[] = key): string {
  const kindOf = ({ type }: Code): Scalar => (loose(type) === 'Long' ? 'Double' : loose(type));
  const parts = key.map((part, index) =>
    kindOf(part) === kindOf(other[index]!) && kindOf(part) !== 'Json'
      ? part.text
      : `Json.identity(${part.text})`,
  );
  return `row -> key(${parts.join(', ')})`;
}

/** A record with some fields added or replaced, and the Java that makes one from `row`. A key whose field is replaced is carried along. */
export function extended(
  job: JobWriter,
  node: GraphNode,
  { type: from, key }: Flow,
  added: ReadonlyMap<string, Code>,
): { type: RecordType; code: string; key?: Code[] } {
  const values = new Map([...fieldsOf(from).keys()].map((field) => [field, fieldCode(from, field)]));
  for (const [field, code] of added) values.set(field, code);
  const replaces = (name: string): boolean =>
    [...added.keys()].some((field) => `${name}.`.toLowerCase().startsWith(`${field}.`.toLowerCase()));
  const carries = from.components.some(({ field }) => field === undefined) || node.stream.key?.some(replaces);
  const carried =
    carries && key
      ? key.map((part) => ({ ...part, type: loose(part.type), untyped: part.untyped || isRecord(part.type) }))
      : [];
  const type = job.types.declare(
    node.id,
    'Row',
    new Map([...values].map(([field, code]) => [field, code.type])),
    { hidden: carried.map((part) => part.type) },
  );
  type.headers = from.headers;
  const hidden = type.components
    .slice(values.size)
    .map((each): Code => ({ text: `row.${each.name}()`, type: each.type }));
  return {
    type,
    code: call(`new ${type.name}`, [...[...values.values(), ...carried].map(typed), 'row.eventTime()']),
    key: key && (carries ? hidden : node.stream.key!.map((field) => fieldCode(type, field))),
  };
}

export const keyedBy = (flow: Flow, other = flow): string =>
  `keyBy(${keySelector(flow.key!, other.key)}, Types.STRING)`;

export const infoOf = ({ name }: RecordType): string => `TypeInformation.of(${name}.class)`;

/** The record of a pair, and the function that makes one. */
export function pairOf(job: JobWriter, node: GraphNode, time: string): { type: RecordType; make: string } {
  const [left, right] = job.inputsOf(node);
  const type = job.types.declare(
    node.id,
    'Pair',
    new Map(Object.entries({ left: left!.type, right: right!.type })),
  );
  return { type, make: `(left, right) -> new ${type.name}(left, right, ${time})` };
}
