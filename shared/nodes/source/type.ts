import { count } from '../../base/words';
import { Operator } from '../../operator/operator';
import { sourceSettings } from '../../input/source-settings';
import { PLAIN } from '../../schema/stream';
import { defineNode } from '../../schema/node-type';

export const source = defineNode({
  name: 'source',
  title: 'Source',
  group: 'Input',
  purpose:
    'Reads rows as they arrive, as a consumer reads a topic. Each row has two times: when it happened, and when it got here.',
  inputs: 'none',
  outputs: 'main',
  scales: false,
  settings: sourceSettings,
  starter: { generate: {} },
  summary: ({ events, file }) =>
    file?.split(/[\\/]/).at(-1) ?? (events ? count(events.length, 'row') : 'generated'),
  stream: (_settings, _inputs, check) => ({ ...PLAIN, fields: check.sourceFields }),
  // The engine does the reading, since it owns the offsets.
  operator: (_settings, context) => new Operator(context),
});
