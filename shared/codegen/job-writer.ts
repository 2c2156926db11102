import { BadInput } from '../base/problem';
import { parseExpression } from '../expression/parse';
import type { Events } from '../input/events';
import { isStateful, type GraphNode } from '../schema/graph';
import type { Dialect } from '../schema/settings';
import { sourceSubtasksAt } from '../trace/lane-layout';
import type { RunInput } from '../trace/run-input';
import { expressionCode, fieldCode, typed, type Code } from './expressions';
import { call, chained, indent, literal, Names } from './java';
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

/** A stream as the Java has it. */
export interface Flow {
  /** The Java that gives it. */
  code: string;
  type: RecordType;
  /** The values that key it. Flink forgets a key at each operator, so each stateful one keys its input anew. */
  key?: Code[];
}

/** A source's rows as the job reads them. */
export interface Log {
  node: GraphNode;
  events: Events;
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
    'parallelism',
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
    if (dialect === 'sql') {
      const message =
        'A SQL expression does not export to Java. Write it in the classic syntax, or run it as SQL on Flink.';
      throw new BadInput({ node: node.id, setting: ['dialect'], message });
    }
    return expressionCode(
      parseExpression(text),
      this.inputsOf(node)[0]!.type,
      node.inputs[0]!.stream.timeless,
    );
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

  /** The call that keeps rows on their source's subtasks, however many the job is started with. */
  private onSourceSubtasks(node: GraphNode): string | false {
    return sourceSubtasksAt(node) > 1 && `setParallelism(${this.inputsOf(node)[0]!.code}.getParallelism())`;
  }

  /** Declares a node's operator, whose output becomes the node's. */
  operator(
    node: GraphNode,
    type: RecordType,
    receiver: string,
    calls: readonly (string | false)[],
    key?: Code[],
  ): string {
    const keyed = isStateful(node) && node.key !== undefined;
    const scaled = keyed ? 'setParallelism(parallelism)' : this.onSourceSubtasks(node);
    const code = this.local(
      `SingleOutputStreamOperator<${type.name}>`,
      node.id,
      chained(receiver, [...calls, scaled, ...this.named(node)]),
    );
    this.output(node, { code, type, key });
    return code;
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
    const same = flows.every(({ type }) => type === flows[0]!.type);
    const fields = flows.map(({ type }): Type => fieldsOf(type)).reduce(unite) as Fields;
    const type = same ? flows[0]!.type : this.types.declare(node.id, 'Merged', fields, { parsed: true });
    const [first, ...rest] = flows.map(({ code }, index) =>
      same
        ? code
        : this.local(
            `DataStream<${type.name}>`,
            `${node.id} input`,
            chained(code, [
              `map(row -> ${type.name}.from(row.toJson(), row.eventTime()))`,
              this.onSourceSubtasks(node),
              ...this.named(node, `input-${index}`),
            ]),
          ),
    );
    type.headers ||= flows.some((flow) => flow.type.headers);
    return { code: rest.length === 0 ? first! : `${first}.union(${rest.join(', ')})`, type };
  }
}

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
