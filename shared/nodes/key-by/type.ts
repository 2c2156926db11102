import { Operator, type Context } from '../../operator/operator';
import { fields } from '../../schema/settings';
import type { FieldReader } from '../../trace/records';
import { defineNode } from '../../schema/node-type';

class KeyBy extends Operator {
  private readonly readers: FieldReader[];
  private readonly rows: number;

  /** For the first source's rows, a number for the text of the key's one field, and the key that each has had. */
  private readonly textId?: (row: number) => number;
  private readonly keyOfText: number[] = [];

  constructor(names: readonly string[], context: Context) {
    super(context);
    if (names.length === 1) this.textId = context.run.records.sources[0]!.events.table.textIds?.(names[0]!);
    this.rows = context.run.records.sources[0]!.events.table.length;
    this.readers = names.map((name) => context.run.records.reader(name));
  }

  override onRecord(record: number): void {
    const { context } = this;
    const text = this.textId && record < this.rows ? this.textId(record) : -1;
    let key = text < 0 ? undefined : this.keyOfText[text];
    if (key === undefined) {
      key = this.lookUp(record);
      if (text >= 0) this.keyOfText[text] = key;
    }
    context.log.taken.key.set(context.log.taken.key.length - 1, key);
    context.emit(record, key);
  }

  private lookUp(record: number): number {
    const { readers } = this;
    const { keys } = this.context.run;
    return readers.length === 1
      ? keys.ofValue(readers[0]!(record))
      : keys.ofValues(readers.map((read) => read(record)));
  }
}

export const keyBy = defineNode({
  name: 'keyBy',
  title: 'Key by',
  group: 'Transform',
  purpose:
    'Sends all records with the same key to the same subtask, so that the nodes after it keep state for each key and can run in parallel.',
  inputs: 'one',
  outputs: 'main',
  scales: false,
  settings: {
    field: fields('Key', 'The field, or fields, whose value is the key. Null is a key like any other.'),
  },
  starter: {},
  summary: ({ field }) => field.join(', '),
  stream({ field }, [input], check) {
    for (const name of field) check.field(input!, name, ['field']);
    return { ...input!, key: field };
  },
  operator: ({ field }, context) => new KeyBy(field, context),
});
