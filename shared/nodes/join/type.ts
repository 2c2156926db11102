import { formatDuration } from '../../base/duration';
import { defineNode } from '../../schema/node-type';
import { duration, type Parsed } from '../../schema/settings';
import { paired } from '../../schema/stream';

const settings = {
  lower: duration(
    'Lower bound',
    "A right record pairs from the left one's time plus this. It may be negative.",
    -Infinity,
  )
    .optional('unbounded')
    .like('-1m'),
  upper: duration('Upper bound', "A right record pairs up to the left one's time plus this.", -Infinity)
    .optional('unbounded')
    .like('1m'),
};

/** The event times on the other side that pair with a record, both ends included. */
export function reachOf(
  { lower = -Infinity, upper = Infinity }: Parsed<typeof settings>,
  time: number,
  input: number,
): [from: number, to: number] {
  return input === 0 ? [time + lower, time + upper] : [time - upper, time - lower];
}

export const join = defineNode({
  name: 'join',
  title: 'Join',
  section: 'Stateful',
  purpose:
    'Pairs records of two streams that share a key and happened close together, such as a click and its payment. The bounds are what lets it forget them.',
  inputs: 'sides',
  outputs: 'main and late',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: { holds: 'record', dependsOn: () => ({}), looksUp: false },
  time: () => ({ domain: 'event' }),
  settings,
  starter: { lower: 0, upper: '1m' },
  setAside: {},
  timingSettings: [],
  summary({ lower, upper }) {
    if (lower === undefined && upper === undefined) return 'unbounded';
    return `${lower === undefined ? '−∞' : formatDuration(lower)} to ${upper === undefined ? '∞' : formatDuration(upper)}`;
  },
  stream({ lower = -Infinity, upper = Infinity }, inputs, check) {
    check.keyedState(inputs);
    if (lower > upper)
      check.refuse('This is below the lower bound, so nothing could pair. Swap the two.', ['upper']);
    return paired(inputs);
  },
});
