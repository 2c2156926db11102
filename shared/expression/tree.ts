import type { FieldReader, Value } from '../base/values';
import type { Zone } from '../base/zone';
import type { FieldType } from '../schema/field-type';

/** An expression that is known to be sound, in either dialect. Its type is undefined where any value may come. */
export type Expression = { type: FieldType | undefined } & (
  | { kind: 'literal'; value: Value }
  | { kind: 'field'; name: string }
  | {
      /** A function or an operator. */
      kind: 'call';
      name: string;
      operands: Expression[];
      compile: Compile;
      /** Set if the same operands may give another value: only for another record, or even for the same, as with the clock. */
      varies?: Varying;
    }
);

type Varying = boolean | 'by record';

/** Makes a call's closure from those of its operands. */
export type Compile = (operands: FieldReader[], context: Context) => FieldReader;

/** What a call may read besides its operands. */
export interface Context {
  records: RecordFields;
  /** The session's time zone. */
  zone: Zone;
  clock: Clock;
  /** Tells this call from all others in the job, to seed what is random. */
  seed: string;
}

export interface Clock {
  readonly now: number;
  readonly watermark: number;
  /** Told of an expression that may give another value for the same record, as by the clock or by chance. */
  noteVarying?(): void;
}

/** What an expression can ask of a record. */
export interface RecordFields {
  reader(field: string): FieldReader;
  time(record: number): number;
  /** Where the user finds it, such as "line 12". */
  place?(record: number): string | undefined;
}

export function literalOf(value: Value, type?: FieldType): Expression {
  return { kind: 'literal', value, type };
}

export function callOf(
  name: string,
  type: FieldType | undefined,
  operands: Expression[],
  compile: Compile,
  varies?: Varying,
): Expression {
  return { kind: 'call', name, type, operands, compile, varies };
}

export function fieldsIn(expression: Expression): string[] {
  // An operand may stand in the tree several times, as that of a BETWEEN does.
  const parts = new Set([expression]);
  const names: string[] = [];
  const visit = (part: Expression): void => {
    if (part.kind === 'field') names.push(part.name);
    if (part.kind !== 'call') return;
    for (const operand of part.operands) if (parts.size < parts.add(operand).size) visit(operand);
  };
  visit(expression);
  return names;
}
