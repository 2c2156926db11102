import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { quote } from '../base/words';
import { AGGREGATE_NAMES, type Aggregates } from '../schema/aggregates';
import type { RecordReader } from '../trace/records';
import { aggregateFunction, operandOf, type AggregateFunction } from './aggregate-functions';

/** The running state of each of a node's aggregates.  */
export type Accumulator = unknown[];

/** Computes a node's aggregates over records. */
export class Aggregator {
  private readonly functions: AggregateFunction<unknown>[];
  /** Gives null for a record to pass over. */
  private readonly operands: ((record: number) => Value)[];
  private readonly needsTime: boolean;

  /** `retractable` must be set if anything will ever be taken back; it costs memory. */
  constructor(
    { id: node, settings: { aggregates: specs } }: { id: string; settings: { aggregates: Aggregates } },
    private readonly records: Pick<RecordReader, 'reader' | 'numbers' | 'time' | 'place' | 'isRetraction'>,
    retractable: boolean,
  ) {
    this.functions = specs.map(({ fn }) => aggregateFunction(fn, retractable));
    this.needsTime = retractable || specs.some(({ fn }) => fn === 'first' || fn === 'last');
    this.operands = specs.map(({ fn, field: name }, index) => {
      if (fn === 'count') return () => 1;
      const read = records.reader(name!);
      const numbers = records.numbers(name!);
      return (record) => {
        if (record < numbers.length) return numbers[record]!;
        const value = read(record);
        const operand = value === null ? null : operandOf(fn, value);
        if (operand !== undefined) return operand;
        const place = records.place(record);
        const where = place === undefined ? 'a record' : `${place} of its source`;
        throw new BadInput({
          node,
          setting: ['aggregates', index, 'field'],
          message: `${AGGREGATE_NAMES[fn]} needs numbers, but ${quote(name)} is ${quote(value)} in ${where}. Filter such rows out, or map the field with number(), which makes them null.`,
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

  copy(accumulator: Accumulator): Accumulator {
    return this.functions.map((fn, i) => fn.copy?.(accumulator[i]) ?? accumulator[i]);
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
