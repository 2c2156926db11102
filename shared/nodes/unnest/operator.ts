import { BadInput } from '../../base/problem';
import { isRow, type FieldReader, type Value } from '../../base/values';
import { quote } from '../../base/words';
import { nodeEvaluator } from '../../expression/dialects';
import { entriesOf } from '../../expression/sql/maps';
import { sqlExpressionOf } from '../../expression/sql/resolve';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { FieldType } from '../../schema/field-type';
import { Fate } from '../../trace/decisions';
import type { UnnestNode } from './type';

/** SQL's `UNNEST`, which is `explode` on Spark and `flatMapValues` on Kafka Streams. */
export class Unnest implements Operator {
  private readonly read: FieldReader;
  private readonly added: readonly string[];
  private readonly copyShape: number;
  private readonly emptyShape: number;
  /** The fields to take from each element, if those are rows. With no declared type, those named like the new fields. */
  private readonly members?: readonly string[];
  private readonly keyType?: FieldType;

  constructor(
    private readonly node: UnnestNode,
    private readonly context: OperatorContext,
  ) {
    const { of, as, ordinal } = node.settings;
    const { type } = sqlExpressionOf(of, node.inputs[0]!.stream);
    this.read = nodeEvaluator(context, node, of, 'sql');
    this.added = ordinal === undefined ? as : [...as, ordinal];
    this.copyShape = context.shape('copies', this.added);
    this.emptyShape = context.shape('extends', this.added);
    if (type?.kind === 'ARRAY' && type.element.kind === 'ROW')
      this.members = type.element.fields.map(({ name }) => name);
    else if (!type && as.length > 1) this.members = as;
    this.keyType = type?.kind === 'MAP' ? type.key : undefined;
  }

  onRecord(record: number, key: number): void {
    const { context } = this;
    const { ordinal, keepEmpty } = this.node.settings;
    let isEmpty = true;
    for (const [index, values] of this.elementsOf(record).entries()) {
      if (!values && ordinal !== undefined)
        throw this.failure(
          record,
          'has a NULL in place of a row',
          'where Flink would fail the job, since it numbers the elements',
          true,
        );
      if (!values) continue;
      isEmpty = false;
      const own = ordinal === undefined ? values : [...values, index + 1];
      context.emit(context.records.copy(this.copyShape, record, own, index + 1), key);
    }
    if (!isEmpty) return;
    if (!keepEmpty) return context.reject(Fate.Filtered);
    context.emit(
      context.records.extend(
        this.emptyShape,
        record,
        this.added.map(() => null),
      ),
      key,
    );
  }

  /** The values that each element gives. Flink passes over a row that is NULL. */
  private elementsOf(record: number): (Value[] | undefined)[] {
    const [whole, members] = [this.read(record), this.members];
    if (whole === null) return [];
    if (isRow(whole) && this.node.settings.as.length === 2) return entriesOf(whole, this.keyType);
    if (typeof whole !== 'object' || isRow(whole))
      throw this.failure(
        record,
        `is ${quote(whole)}`,
        'and only an array can be unnested, or a map into two fields',
      );
    if (!members) return whole.map((element) => [element]);
    return whole.map((element) => {
      if (element === null) return undefined;
      if (isRow(element))
        return members.map((name) => (Object.hasOwn(element, name) ? element[name]! : null));
      throw this.failure(
        record,
        `has the element ${quote(element)}`,
        'and only a row can give several fields',
      );
    });
  }

  private failure(record: number, what: string, why: string, failsJob = false): BadInput {
    const place = this.context.records.place(record);
    const where = place === undefined ? 'a record' : `${place} of its source`;
    const message = `${quote(this.node.settings.of)} ${what} in ${where}, ${why}.`;
    return new BadInput({ node: this.node.id, setting: ['of'], message, failsJob });
  }
}
