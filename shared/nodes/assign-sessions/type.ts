import type { GraphNode } from '../../schema/graph';
import { defineNode } from '../../schema/node-type';
import {
  describeShape,
  sessionSettings,
  windowTime,
  withWindowColumns,
  type BoundedShape,
} from '../../schema/window-shape';
import type { Parsed } from '../../schema/settings';

const settings = { ...sessionSettings, time: windowTime };

export type SessionsNode = GraphNode<typeof settings>;

export function shapeOf({ gap, timeZone }: Parsed<typeof settings>): BoundedShape {
  return { kind: 'session', gap, timeZone };
}

export const assignSessions = defineNode({
  name: 'assignSessions',
  title: 'Assign sessions',
  section: 'Stateful',
  purpose:
    "Holds each row until its session is over, and then passes it on with the session's window_start, window_end and window_time. It is Flink SQL's SESSION without an aggregate.",
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: {
    holds: 'window',
    dependsOn: ({ gap, timeZone, time }) => ({ gap, timeZone, time }),
    looksUp: false,
  },
  time: ({ gap, timeZone, time }) => ({
    domain: time,
    windows: { kind: 'session', length: gap },
    zone: timeZone,
  }),
  settings,
  starter: { gap: '30s' },
  setAside: {},
  timingSettings: ['time', 'cost'],
  summary: (own) => describeShape(shapeOf(own)),
  stream({ timeZone, time }, inputs, check) {
    check.recordState(inputs, time === 'event');
    return { ...withWindowColumns(inputs[0]!, timeZone), computed: true, timeless: false };
  },
});
