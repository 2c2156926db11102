import { formatDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import { MAX_WRITES } from '../../engine/budget';
import { describeAggregates } from '../../operator/aggregator';
import type { GraphNode } from '../../schema/graph';
import { defineNode } from '../../schema/node-type';
import type { Run } from '../../trace/run';
import { describeShape, fanOut, isWholeDays, type WindowShape } from './assigners';
import { paneFields, windowFields, windowSettings } from './settings';
import { WindowOperator } from './window-operator';

export const MAX_FAN_OUT = 100_000;

/** The nodes that pass on every record that they get. */
const LOSSLESS = new Set(['watermark', 'keyBy', 'map', 'union']);

/** How many records a node is sure to emit. */
function sureToEmit(run: Run, node: GraphNode): number {
  if (!LOSSLESS.has(node.type.name)) return run.sources.get(node.index)?.order.length ?? 0;
  return node.inputs.reduce((sum, edge) => sum + sureToEmit(run, edge.from), 0);
}

/** Refuses before the run what would only be refused after filling the memory. */
export function checkFanOut(run: Run, node: GraphNode, shape: WindowShape): void {
  const rows = sureToEmit(run, node.inputs[0]!.from);
  if (shape.kind !== 'hopping' || rows * fanOut(shape) <= MAX_WRITES) return;
  const slide = Math.ceil(shape.size / Math.floor(MAX_WRITES / rows));
  throw new BadInput({
    node: node.id,
    setting: ['window', 'slide'],
    message: `${formatNumber(rows)} rows in ${formatNumber(fanOut(shape))} windows each make ${formatNumber(rows * fanOut(shape))} entries, and the budget is ${formatNumber(MAX_WRITES)}. Slide by at least ${formatDuration(slide)}, or add up small tumbling windows first.`,
  });
}

export const window = defineNode({
  name: 'window',
  title: 'Window',
  group: 'Stateful',
  purpose:
    'A stream has no end to total up at. A window cuts it into spans of time, and emits the aggregates of each, per key, once the watermark has passed it.',
  inputs: 'one',
  outputs: 'main and late',
  scales: true,
  settings: windowSettings,
  starter: { window: { kind: 'tumbling', size: '1m' }, aggregates: [{ fn: 'count', as: 'n' }] },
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
    check.aggregates(input!, settings.aggregates, windowFields(settings, input!.key));
    return {
      fields: paneFields(settings, input!.key),
      windowFields: windowFields(settings, input!.key),
      watermarked: input!.watermarked,
      retracts: mode === 'retracting',
      timeless: shape.kind === 'global',
      computed: true,
    };
  },

  operator(settings, context) {
    checkFanOut(context.run, context.node, settings.window);
    return new WindowOperator(settings, context);
  },
});
