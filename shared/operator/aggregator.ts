import type { Value } from '../base/values';
import { isDistinct, type Aggregates } from '../schema/aggregates';
import type { GraphNode } from '../schema/graph';
import { aggregateFunction, type AggregateFunction } from './aggregate-functions';
import { compileAggregate, type AggregateInput, type Compiled, type Operand } from './aggregate-parts';
import type { Refusal } from './plan';

/** The running state of each part of a node's aggregates. */
export type Accumulator = unknown[];

/** Computes a node's aggregates over records. */
export class Aggregator {
  private readonly aggregates: Compiled[];
  readonly functions: AggregateFunction<unknown>[];
  readonly operands: Operand[];
  /** Whether all operands are fields, which are the same whenever they are read. */
  readonly isPlain: boolean;
  private readonly needsTime: boolean;
  private readonly blank: Accumulator;

  /** `retractable` must be set if anything will ever be taken back; it costs memory. */
  constructor(
    node: GraphNode,
    private readonly records: AggregateInput['records'],
    private readonly retractable: boolean,
    clock?: AggregateInput['clock'],
  ) {
    const specs = node.settings.aggregates as Aggregates;
    this.aggregates = specs.map((spec, index) =>
      compileAggregate(spec, index, { node, records, retractable, clock }),
    );
    this.functions = this.aggregates.flatMap(({ parts }) => parts.map((part) => part.fn));
    this.operands = this.aggregates.flatMap(({ parts }) => parts.map((part) => part.operand));
    // The last part counts the records, so that it is known when all have been taken back.
    if (retractable) {
      this.functions.push(aggregateFunction('count', true));
      this.operands.push(() => 1);
    }
    this.blank = Array.from(this.functions, () => null);
    this.isPlain = this.aggregates.every(({ isPlain }) => isPlain);
    this.needsTime = this.aggregates.some(({ needsTime }) => needsTime);
  }

  empty(): Accumulator {
    // Copies of one list are all of one kind to V8, whatever is put in them.
    const accumulator = this.blank.slice();
    for (let i = 0; i < accumulator.length; i++) accumulator[i] = this.functions[i]!.empty();
    return accumulator;
  }

  /** `order` must grow with arrival. A `weight` of -1 takes the record back. */
  add(accumulator: Accumulator, record: number, order: number, weight = 1): void {
    const time = this.needsTime ? this.records.time(record) : 0;
    for (let i = 0; i < accumulator.length; i++) {
      const operand = this.operands[i]!(record);
      if (operand !== undefined)
        accumulator[i] = this.functions[i]!.add(accumulator[i], operand, weight, time, order);
    }
  }

  copy(accumulator: Accumulator): Accumulator {
    const copy = accumulator.slice();
    for (let i = 0; i < copy.length; i++) copy[i] = this.functions[i]!.copy?.(copy[i]) ?? copy[i];
    return copy;
  }

  merge(accumulator: Accumulator, other: Accumulator): void {
    this.functions.forEach((fn, i) => (accumulator[i] = fn.merge(accumulator[i], other[i])));
  }

  /** Whether as many records were taken back as were added. */
  isEmptied(accumulator: Accumulator): boolean {
    return this.retractable && accumulator.at(-1) === 0;
  }

  results(accumulator: Accumulator): Value[] {
    const values = this.functions.map((fn, i) => fn.result(accumulator[i]));
    if (this.retractable) values.pop();
    if (values.length === this.aggregates.length) return values;
    return this.aggregates.map(({ parts, finish }) => {
      const own = values.splice(0, parts.length);
      return finish ? finish(own) : own[0]!;
    });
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

/** For a node that takes back whatever its input does. */
export function aggregatorFor(
  node: GraphNode,
  records: AggregateInput['records'],
  clock?: AggregateInput['clock'],
): Aggregator {
  return new Aggregator(node, records, node.inputs[0]!.stream.changesFrom !== undefined, clock);
}

export function noDistinctOnSpark(specs: Aggregates): Refusal | undefined {
  const index = specs.findIndex(isDistinct);
  if (index < 0) return undefined;
  const message =
    'Spark refuses distinct aggregates on a stream. A real job can take approx_count_distinct or the size of a collect_set, which Tidemark does not simulate. Take the distinct count out, or use another engine.';
  return { message, setting: ['aggregates', index, 'fn'] };
}
