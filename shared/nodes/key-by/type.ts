import { defineNode } from '../../schema/node-type';
import { fields } from '../../schema/settings';

export const keyBy = defineNode({
  name: 'keyBy',
  title: 'Key by',
  section: 'Transform',
  purpose:
    'Sends all records with the same key to the same subtask, so that the nodes after it keep state for each key and can run in parallel.',
  inputs: 'one',
  outputs: 'main',
  scales: false,
  passes: 'all',
  assigns: 'keys',
  state: undefined,
  time: () => ({}),
  settings: {
    field: fields('Key', 'The field, or fields, whose value is the key. Null is a key like any other.'),
  },
  starter: {},
  setAside: {},
  timingSettings: [],
  summary: ({ field }) => field.join(', '),
  stream({ field }, [input], check) {
    for (const name of field) check.field(input!, name, ['field']);
    return { ...input!, key: field };
  },
});
