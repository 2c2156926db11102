import { defineNode } from '../../schema/node-type';

export const over = defineNode({
  name: 'over',
  title: 'Over',
  section: 'Stateful',
  purpose: '',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: undefined,
  time: () => ({}),
  settings: {},
  starter: {},
  setAside: {},
  timingSettings: [],
  summary: () => '',
  stream(_settings, [input], check) {
    check.refuse('This node cannot run yet.');
    return input!;
  },
});
