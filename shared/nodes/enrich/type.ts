import { defineNode } from '../../schema/node-type';
import { choice } from '../../schema/settings';
import { paired } from '../../schema/stream';

const enrichSettings = {
  unmatched: choice('Without a version', 'What becomes of a left record whose key has no version yet.', {
    keep: 'Keep, with null',
    drop: 'Drop',
  }).or('keep'),
  time: choice(
    'Time',
    'Wait for the version that held at the event time, or take the one that arrived last.',
    {
      event: 'Event time',
      processing: 'Processing time',
    },
  ).or('event'),
};

export const enrich = defineNode({
  name: 'enrich',
  title: 'Enrich',
  section: 'Stateful',
  purpose:
    'Looks each left record up in a table that changes, such as an order in the prices, and takes the version that held when it happened. It waits for both watermarks, so a quiet table stalls it.',
  inputs: 'sides',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: { holds: 'record', dependsOn: ({ time }) => ({ time }), looksUp: true },
  time: ({ time }) => ({ domain: time }),
  settings: enrichSettings,
  starter: {},
  setAside: {},
  timingSettings: [],
  summary: ({ time }) => (time === 'event' ? 'version at event time' : 'latest version'),
  stream({ time }, inputs, check) {
    check.keyedState(inputs, time === 'event');
    return paired(inputs);
  },
});
