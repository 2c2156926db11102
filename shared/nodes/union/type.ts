import { defineNode } from '../../schema/node-type';
import { merged } from '../../schema/stream';

export const union = defineNode({
  name: 'union',
  title: 'Union',
  section: 'Transform',
  purpose:
    'Merges streams into one. Its watermark is the lowest of theirs, so the slowest input sets the pace for all.',
  inputs: 'many',
  outputs: 'main',
  scales: false,
  passes: 'all',
  assigns: 'nothing',
  state: undefined,
  time: () => ({}),
  settings: {},
  starter: {},
  setAside: {},
  timingSettings: [],
  summary: () => 'merges its inputs',
  stream: (_settings, inputs) => merged(inputs),
});
