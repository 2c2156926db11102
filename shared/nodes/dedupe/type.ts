import { formatDuration } from '../../base/duration';
import { defineNode } from '../../schema/node-type';
import { duration } from '../../schema/settings';

export const dedupe = defineNode({
  name: 'dedupe',
  title: 'Dedupe',
  section: 'Stateful',
  purpose:
    "Passes a key's first record and drops the rest, so that a retry or a second alert goes no further. It must remember each key until its time to live is over.",
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: { holds: 'key', dependsOn: () => ({}), looksUp: false },
  time: () => ({ domain: 'event' }),
  settings: {
    ttl: duration(
      'Time to live',
      "A key is forgotten once the watermark is this far past its first record's time.",
    )
      .optional('never')
      .like('10m'),
  },
  starter: { ttl: '10m' },
  setAside: {},
  timingSettings: [],
  summary: ({ ttl }) => (ttl === undefined ? 'once, ever' : `once in ${formatDuration(ttl)}`),
  stream(_settings, inputs, check) {
    check.keyedState(inputs, false);
    return inputs[0]!;
  },
});
