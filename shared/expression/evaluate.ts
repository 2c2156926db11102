import type { FieldReader } from '../base/values';
import { BINARY, FUNCTIONS, UNARY } from './functions';
import type { Expression } from './parse';

/** What an expression can ask of a record. */
export interface RecordFields {
  reader(field: string): FieldReader;
  time(record: number): number;
}

/** Turns an expression into closures: no user's text is ever run as code. */
export function evaluator(expression: Expression, records: RecordFields): FieldReader {
  const operands =
    'operands' in expression ? expression.operands.map((part) => evaluator(part, records)) : [];
  const [a, b, c] = operands as [FieldReader, FieldReader, FieldReader];
  switch (expression.kind) {
    case 'literal':
      return () => expression.value;
    case 'field':
      return records.reader(expression.name);
    case 'eventTime':
      // A global window's pane has no finite time.
      return (record) => (Number.isFinite(records.time(record)) ? records.time(record) : null);
    case 'unary': {
      const apply = UNARY[expression.name]!;
      return (record) => apply(a(record));
    }
    case 'binary': {
      const apply = BINARY[expression.name]!;
      return (record) => apply(a(record), b(record));
    }
    case 'choice':
      return (record) => (a(record) === true ? b(record) : c(record));
    case 'call': {
      const apply = FUNCTIONS[expression.name]!.apply!;
      return (record) => apply(...operands.map((operand) => operand(record)));
    }
  }
}
