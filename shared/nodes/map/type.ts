import { Operator, type Context } from '../../operator/operator';
import { evaluator } from '../../expression/evaluate';
import { parseExpression } from '../../expression/parse';
import { assignments } from '../../schema/settings';
import { withFields } from '../../schema/stream';
import type { FieldReader } from '../../trace/records';
import { defineNode } from '../../schema/node-type';

class Mapper extends Operator {
  private readonly shape: number;
  private readonly fields: FieldReader[];

  constructor(set: Record<string, string>, context: Context) {
    super(context);
    const { records } = context.run;
    this.shape = records.shape(context.node.index, Object.keys(set));
    this.fields = Object.values(set).map((text) => evaluator(parseExpression(text), records));
  }

  override onRecord(record: number, key: number): void {
    const values = this.fields.map((field) => field(record));
    this.context.emit(this.context.run.records.extend(this.shape, record, values), key);
  }
}

export const map = defineNode({
  name: 'map',
  title: 'Map',
  group: 'Transform',
  purpose:
    'Adds or replaces fields, each computed from the record as it came in. Its event time and its key stay.',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  settings: { set: assignments('Set', 'An expression for each field to add or replace.') },
  starter: { set: {} },
  summary: ({ set }) => (Object.keys(set).length > 0 ? `set ${Object.keys(set).join(', ')}` : 'sets nothing'),
  stream({ set }, [input], check) {
    for (const [field, text] of Object.entries(set)) check.expression(input!, text, ['set', field]);
    return withFields(input!, Object.keys(set));
  },
  operator: ({ set }, context) => new Mapper(set, context),
});
