import { defineNode } from '../../schema/node-type';
import { expression } from '../../schema/settings';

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
  settings: { where: expression('Where', 'A condition on the fields, such as n >= 3 && card != "test".') },
  starter: { where: 'true' },
  setAside: {},
  timingSettings: [],
  summary: ({ where }) => where,
  stream({ where }, [input], check) {
    check.expression(input!, where, ['where']);
    return input!;
  },
});
