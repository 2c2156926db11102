import { Operator, type Context } from '../engine/operator';
import { fields } from '../model/settings';
import type { FieldReader } from '../trace/records';
import { defineNode } from './node-type';

class KeyBy extends Operator {
  private readonly readers: FieldReader[];

  constructor(names: readonly string[], context: Context) {
    super(context);
    this.readers = names.map((name) => context.run.records.reader(name));
  }

  override onRecord(record: number): void {
    const { readers, context } = this;
    const { keys } = context.run;
    const key =
      readers.length === 1
        ? keys.ofValue(readers[0]!(record))
        : keys.ofValues(readers.map((read) => read(record)));
    context.log.taken.key.set(context.log.taken.key.length - 1, key);
    context.emit(record, key);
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
