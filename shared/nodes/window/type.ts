import { formatDuration, isWholeDays } from '../../base/duration';
import { formatNumber } from '../../base/words';
import { describeAggregates, unnamed } from '../../schema/aggregates';
import { INSTANT } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';
import { defineNode } from '../../schema/node-type';
import { PLAIN, withFields } from '../../schema/stream';
import { describeShape, fanOut } from './assigners';
import { paneFields, windowFields, windowSettings } from './settings';

export const MAX_FAN_OUT = 100_000;

const TRIGGERS = ['early', 'mode'];

export type WindowNode = GraphNode<typeof windowSettings>;

export const window = defineNode({
  name: 'window',
  title: 'Window',
  section: 'Stateful',
  purpose:
    'A stream has no end to total up at. A window cuts it into spans of time, and emits the aggregates of each, per key, once the watermark has passed it.',
  inputs: 'one',
  outputs: 'main and late',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: {
    holds: 'window',
    dependsOn: (settings) => ({
      window: settings.window,
      aggregates: unnamed(settings.aggregates),
      time: settings.time,
    }),
    looksUp: false,
  },
  time: ({ window: shape, time }) => ({
    // The drain fires a global window, whichever time it names.
    domain: shape.kind === 'global' ? 'event' : time,
    windows: {
      kind: shape.kind,
      length: shape.kind === 'global' ? Infinity : shape.kind === 'session' ? shape.gap : shape.size,
    },
    zone: shape.kind === 'tumbling' ? shape.timeZone : undefined,
  }),
  settings: windowSettings,
  starter: { window: { kind: 'tumbling', size: '1m' }, aggregates: [{ fn: 'count', as: 'n' }] },
  setAside: { spark: TRIGGERS, 'kafka-streams': TRIGGERS, batch: ['allowedLateness', ...TRIGGERS] },
  timingSettings: ['allowedLateness', ...TRIGGERS, 'time', 'cost'],
  summary: (settings) =>
    [describeShape(settings.window), describeAggregates(settings.aggregates)].filter(Boolean).join(' · '),

  stream(settings, [input], check) {
    const { window: shape, time, mode } = settings;
    if (shape.kind !== 'global' && time === 'event') check.timed(input!);
    if (shape.kind === 'tumbling' && shape.timeZone !== undefined && !isWholeDays(shape.size)) {
      check.refuse(
        'A time zone needs a size of whole days, such as "1d". For a shorter window, clear the time zone; an offset can shift it.',
        ['window', 'timeZone'],
      );
    }
    if (shape.kind === 'hopping' && fanOut(shape) > MAX_FAN_OUT) {
      check.refuse(
        `Each row would land in ${formatNumber(fanOut(shape))} windows, and the most is ${formatNumber(MAX_FAN_OUT)}. Slide by at least ${formatDuration(Math.ceil(shape.size / MAX_FAN_OUT))}.`,
        ['window', 'slide'],
      );
    }
    const results = check.aggregates(input!, settings.aggregates, windowFields(settings, input!.key));
    const key = (input!.key ?? []).map((name) => ({ name, type: input!.types.get(name) }));
    const bounds = windowFields(settings).map((name) => ({ name, type: INSTANT }));
    const { types } = withFields(PLAIN, [...key, ...bounds, ...results]);
    return {
      fields: paneFields(settings, input!.key),
      types,
      zone: input!.zone,
      windowFields: windowFields(settings, input!.key),
      watermarked: input!.watermarked,
      retracts: mode === 'retracting',
      timeless: shape.kind === 'global',
      computed: true,
    };
  },
});
