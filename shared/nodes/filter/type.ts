import { Operator, type Context } from '../../operator/operator';
import { evaluator } from '../../expression/evaluate';
import { parseExpression } from '../../expression/parse';
import { expression } from '../../schema/settings';
import { Fate } from '../../trace/node-log';
import type { FieldReader } from '../../trace/records';
import { defineNode } from '../../schema/node-type';

class Filter extends Operator {
  private readonly test: FieldReader;

  constructor(where: string, context: Context) {
    super(context);
    this.test = evaluator(parseExpression(where), context.run.records);
  }

  override onRecord(record: number, key: number): void {
    if (this.test(record) === true) this.context.emit(record, key);
    else this.context.log.judge(Fate.Filtered);
  }
}

export const filter = defineNode({
  name: 'filter',
  title: 'Filter',
  group: 'Transform',
  purpose:
    'Passes the records for which a condition is true. After a window, it is the rule that turns counts into alerts.',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  settings: { where: expression('Where', 'A condition on the fields, such as n >= 3 && card != "test".') },
  starter: { where: 'true' },
  summary: ({ where }) => where,
  stream({ where }, [input], check) {
    check.expression(input!, where, ['where']);
    return input!;
  },
  operator: ({ where }, context) => new Filter(where, context),
});
