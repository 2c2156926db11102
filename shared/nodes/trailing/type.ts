import { formatDuration } from '../../base/duration';
import { checkPlace } from '../../expression/sql/aggregates';
import { aggregates, describeAggregates, unnamed } from '../../schema/aggregates';
import { defineNode } from '../../schema/node-type';
import { duration } from '../../schema/settings';
import { withFields } from '../../schema/stream';
import { byClock, timeDomain } from '../../schema/time-domain';

const trailingSettings = {
  size: duration('Size', "How far back from each record's own time the aggregates reach.").like('1m'),
  aggregates,
  time: timeDomain('Reach back in event time, as the watermark passes each record, or by when records came.'),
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
    dependsOn: ({ size, time, ...settings }) => ({ aggregates: unnamed(settings.aggregates), size, time }),
    looksUp: false,
  },
  time: ({ time }) => ({ domain: time }),
  settings: trailingSettings,
  starter: { size: '1m', aggregates: [{ fn: 'count', as: 'n' }] },
  setAside: {},
  timingSettings: ['time'],
  summary: (settings) =>
    `last ${formatDuration(settings.size)}${byClock(settings.time)} · ${describeAggregates(settings.aggregates)}`,
  stream(settings, inputs, check) {
    check.recordState(inputs, settings.time === 'event');
    checkPlace(check, settings.aggregates, 'frame');
    const results = check.aggregates(inputs[0]!, settings.aggregates);
    return {
      ...withFields(inputs[0]!, results),
      computed: true,
    };
  },
});
