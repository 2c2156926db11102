import { BadInput } from '../../base/problem';
import type { FieldReader, Value } from '../../base/values';
import { quote } from '../../base/words';
import { MAX_INSTANT } from '../../base/zone';
import { nodeEvaluator } from '../../expression/dialects';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { SelectNode } from './type';

export class Projection implements Operator {
  private readonly shape: number;
  private readonly readers: FieldReader[];
  /** -1 if the event time stays. */
  private readonly timeColumn: number;

  constructor(
    private readonly node: SelectNode,
    private readonly context: OperatorContext,
  ) {
    const { columns, eventTime } = node.settings;
    this.shape = context.shape('replaces', node.stream.fields!);
    this.readers = columns.map(({ as, expression }) => nodeEvaluator(context, node, expression, 'sql', as));
    this.timeColumn = columns.findIndex(({ as }) => as === eventTime);
  }

  onRecord(record: number, key: number): void {
    const { context, readers, timeColumn } = this;
    const values: Value[] = [];
    let failures: Map<number, BadInput> | undefined;
    for (let column = 0; column < readers.length; column++) {
      try {
        values.push(readers[column]!(record));
      } catch (error) {
        // Flink computes no column that nothing uses, and none for a row that a later filter drops.
        if (!(error instanceof BadInput) || column === timeColumn) throw error;
        (failures ??= new Map()).set(column, error);
        values.push(null);
      }
    }
    const time = timeColumn < 0 ? context.records.time(record) : this.timeFrom(values[timeColumn]!, record);
    const result = context.records.restamp(this.shape, record, values, time);
    if (failures) context.records.defer(result, failures);
    context.emit(result, key);
  }

  private timeFrom(value: Value, record: number): number {
    if (typeof value === 'number' && Math.abs(value) <= MAX_INSTANT) return Math.floor(value);
    const place = this.context.records.place(record);
    const where = place === undefined ? 'a record' : `${place} of its source`;
    const column = quote(this.node.settings.eventTime);
    const message =
      value === null
        ? `The event time ${column} is NULL in ${where}, where Flink would fail the job. Filter such rows out first.`
        : `An event time must be a timestamp or epoch milliseconds, but ${column} is ${quote(value)} in ${where}.`;
    throw new BadInput({ node: this.node.id, setting: ['eventTime'], message, failsJob: value === null });
  }
}
