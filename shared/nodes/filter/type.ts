import { typeText } from '../../expression/sql/types';
import { defineNode } from '../../schema/node-type';
import { dialect, expression } from '../../schema/settings';

export const filter = defineNode({
  name: 'filter',
  title: 'Filter',
  section: 'Transform',
  purpose:
    'Passes the records for which a condition is true. After a window, it is the rule that turns counts into alerts.',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: undefined,
  time: () => ({}),
  settings: {
    where: expression('Where', 'A condition on the fields, such as n >= 3.'),
    dialect: dialect(
      'Syntax',
      'How its condition is written. SQL has types, three-valued logic and more functions.',
      'Classic',
    ),
  },
  starter: { where: 'true' },
  setAside: {},
  timingSettings: [],
  summary: ({ where }) => where,
  stream(settings, [input], check) {
    const type = check.expression(input!, settings.where, ['where'], settings.dialect);
    if (type && type.kind !== 'BOOLEAN')
      check.refuse(`This must be a condition, but it gives ${typeText(type)}. Compare it with something.`, [
        'where',
      ]);
    return input!;
  },
});
