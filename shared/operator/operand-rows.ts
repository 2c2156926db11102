import type { Value } from '../base/values';
import type { Accumulator, Aggregator } from './aggregator';

/** The operands of some records, read once, for many accumulators to take in turn. */
export class OperandRows {
  /** By part of the aggregates. */
  private readonly operands: (Value | undefined)[][];
  /** The same for the parts that prepare theirs. */
  private readonly prepared: (Value | undefined)[][];
  private readonly weights: number[] = [];
  protected readonly times: number[] = [];
  private readonly orders: number[] = [];
  private hasRetractions = false;

  constructor(private readonly aggregator: Aggregator) {
    this.operands = aggregator.operands.map(() => []);
    this.prepared = aggregator.operands.map(() => []);
  }

  get length(): number {
    return this.weights.length;
  }

  add(record: number, weight: number, time: number, order: number): void {
    this.aggregator.functions.forEach((fn, part) => {
      const value = this.aggregator.operands[part]!(record);
      this.operands[part]!.push(value);
      if (fn.prepare) this.prepared[part]!.push(value === undefined ? undefined : fn.prepare(value));
    });
    this.weights.push(weight);
    this.times.push(time);
    this.orders.push(order);
    this.hasRetractions ||= weight < 0;
  }

  /** Adds the rows from one on, as the aggregator would one by one. */
  fold(accumulator: Accumulator, from: number): void {
    const { weights, times, orders } = this;
    this.aggregator.functions.forEach((fn, part) => {
      const values = this.operands[part]!;
      let state = accumulator[part];
      const quickly = this.hasRetractions
        ? undefined
        : fn.addAll?.(state, fn.prepare ? this.prepared[part]! : values, from);
      for (let row = from; quickly === undefined && row < values.length; row++) {
        const value = values[row];
        if (value !== undefined) state = fn.add(state, value, weights[row]!, times[row]!, orders[row]!);
      }
      accumulator[part] = quickly ?? state;
    });
  }

  /** Forgets the first so many. */
  drop(count: number): void {
    for (const list of [...this.operands, ...this.prepared, this.weights, this.times, this.orders])
      list.splice(0, count);
  }
}
