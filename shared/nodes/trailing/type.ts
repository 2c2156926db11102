import { formatDuration } from '../../base/duration';
import { aggregates, describeAggregates, unnamed } from '../../schema/aggregates';
import { defineNode } from '../../schema/node-type';
import { duration } from '../../schema/settings';
import { withFields } from '../../schema/stream';

const trailingSettings = {
  size: duration('Size', "How far back from each record's own time the aggregates reach.").like('1m'),
  aggregates,
};

export const trailing = defineNode({
  name: 'trailing',
  title: 'Trailing',
  section: 'Stateful',
  purpose:
    "Adds to each record the aggregates of its key's recent past. It says “three within any minute”, which a tumbling minute misses when they straddle its edge.",
  inputs: 'one',
  outputs: 'main and late',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: {
    holds: 'record',
    dependsOn: (settings) => ({ aggregates: unnamed(settings.aggregates), size: settings.size }),
    looksUp: false,
  },
  time: () => ({ domain: 'event' }),
  settings: trailingSettings,
  starter: { size: '1m', aggregates: [{ fn: 'count', as: 'n' }] },
  setAside: {},
  timingSettings: [],
  summary: (settings) => `last ${formatDuration(settings.size)} · ${describeAggregates(settings.aggregates)}`,
  stream(settings, inputs, check) {
    check.keyedState(inputs);
    const results = check.aggregates(inputs[0]!, settings.aggregates);
    return {
      ...withFields(inputs[0]!, results),
      computed: true,
    };
  },
});
