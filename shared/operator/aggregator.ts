import { memo } from '../base/memo';
import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { quote } from '../base/words';
import type { Table } from '../input/events';
import { choice, field, listOf, text, type Parsed } from '../schema/settings';
import type { Records } from '../trace/records';
import {
  aggregateFunction,
  operandOf,
  type AggregateFunction,
  type AggregateName,
} from './aggregate-functions';

const NAMES: Record<AggregateName, string> = {
  count: 'Count',
  sum: 'Sum',
  min: 'Minimum',
  max: 'Maximum',
  avg: 'Average',
  countDistinct: 'Distinct count',
  first: 'First',
  last: 'Last',
};

export const aggregates = listOf('Aggregates', 'What is computed over the rows.', {
  fn: choice(
    'Function',
    'First and last go by event time, then by arrival. All but count pass over nulls.',
    NAMES,
  ),
  field: field('Of', 'The field that it reads.')
    .optional('none')
    .when(({ fn }) => fn !== 'count'),
  as: text('As', 'The field that takes the result.', 'the name of a field'),
}).like({ fn: 'count', as: 'n' });

export type Aggregates = Parsed<{ aggregates: typeof aggregates }>['aggregates'];

/** The running state of each of a node's aggregates. Plain data. */
export type Accumulator = unknown[];

export function describeAggregates(specs: Aggregates): string {
  return specs.map((spec) => (spec.fn === 'count' ? spec.fn : `${spec.fn} ${spec.field}`)).join(', ');
}

const numberColumns = memo((_table: Table) => new Map<string, Float64Array>());

/** A field of the first source's rows if all hold numbers there, which then need no checks; else nothing. */
function numbersOf(table: Table, name: string): Float64Array {
  const known = numberColumns(table);
  if (!known.has(name)) known.set(name, table.numbers?.(name) ?? new Float64Array());
  return known.get(name)!;
}

/** Computes a node's aggregates over records. */
export class Aggregator {
  private readonly functions: AggregateFunction<unknown>[];
  /** Gives null for a record to pass over. */
  private readonly operands: ((record: number) => Value)[];
  private readonly needsTime: boolean;

  /** `retractable` must be set if anything will ever be taken back; it costs memory. */
  constructor(
    specs: Aggregates,
    private readonly records: Records,
    node: string,
    retractable: boolean,
  ) {
    this.functions = specs.map(({ fn }) => aggregateFunction(fn, retractable));
    this.needsTime = retractable || specs.some(({ fn }) => fn === 'first' || fn === 'last');
    this.operands = specs.map(({ fn, field: name }, index) => {
      if (fn === 'count') return () => 1;
      const read = records.reader(name!);
      const numbers = numbersOf(records.sources[0]!.events.table, name!);
      return (record) => {
        if (record < numbers.length) return numbers[record]!;
        const value = read(record);
        const operand = value === null ? null : operandOf(fn, value);
        if (operand !== undefined) return operand;
        const origin = records.origin(record);
        const source = records.sourceOf(origin);
        const where = source
          ? `${source.events.table.place(origin - source.first)} of its source`
          : 'a record';
        throw new BadInput({
          node,
          setting: ['aggregates', index, 'field'],
          message: `${NAMES[fn]} needs numbers, but ${quote(name)} is ${quote(value)} in ${where}. Filter such rows out, or map the field with number(), which makes them null.`,
        });
      };
    });
  }

  empty(): Accumulator {
    return this.functions.map((fn) => fn.empty());
  }

  /** `order` must grow with arrival. A `weight` of -1 takes the record back. */
  add(accumulator: Accumulator, record: number, order: number, weight = 1): void {
    const time = this.needsTime ? this.records.time(record) : 0;
    for (let i = 0; i < accumulator.length; i++) {
      const operand = this.operands[i]!(record);
      if (operand !== null)
        accumulator[i] = this.functions[i]!.add(accumulator[i], operand, weight, time, order);
    }
  }

  merge(accumulator: Accumulator, other: Accumulator): void {
    this.functions.forEach((fn, i) => (accumulator[i] = fn.merge(accumulator[i], other[i])));
  }

  results(accumulator: Accumulator): Value[] {
    return this.functions.map((fn, i) => fn.result(accumulator[i]));
  }

  /** The results over some records in order of arrival, retractions subtracted. */
  over(records: readonly number[]): Value[] {
    const accumulator = this.empty();
    for (const [order, record] of records.entries()) {
      this.add(accumulator, record, order, this.records.isRetraction(record) ? -1 : 1);
    }
    return this.results(accumulator);
  }
}
