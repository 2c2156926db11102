import { defineNode } from '../../schema/node-type';
import { assignments } from '../../schema/settings';
import { withFields } from '../../schema/stream';

export const map = defineNode({
  name: 'map',
  title: 'Map',
  section: 'Transform',
  purpose:
    'Adds or replaces fields, each computed from the record as it came in. Its event time and its key stay.',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'each',
  assigns: 'nothing',
  state: undefined,
  time: () => ({}),
  settings: { set: assignments('Set', 'An expression for each field to add or replace.') },
  starter: { set: {} },
  setAside: {},
  timingSettings: [],
  summary: ({ set }) => (Object.keys(set).length > 0 ? `set ${Object.keys(set).join(', ')}` : 'sets nothing'),
  stream({ set }, [input], check) {
    for (const [field, text] of Object.entries(set)) check.expression(input!, text, ['set', field]);
    return withFields(
      input!,
      Object.keys(set).map((name) => ({ name })),
    );
  },
});
