import { formatDuration } from '../../base/duration';
import { count } from '../../base/words';
import { isA, type GraphNode } from '../../schema/graph';
import { defineNode } from '../../schema/node-type';
import { unkeyed } from '../../schema/stream';
import { watermarkSettings, type WatermarkSettings } from './settings';

export function scriptedPoints({ strategy, points }: WatermarkSettings): WatermarkSettings['points'] {
  return strategy === 'scripted' ? points : [];
}

export type WatermarkNode = GraphNode<typeof watermarkSettings>;

export function isBounded(node: GraphNode): node is GraphNode & WatermarkNode {
  return isA(node, watermark) && node.settings.strategy === 'bounded';
}

/** The settings of Flink's watermark generators. */
const GENERATOR = ['strategy', 'idleAfter', 'emitEvery', 'emitAbove', 'perPartition', 'maxAhead', 'maxDrift'];

export const watermark = defineNode({
  name: 'watermark',
  title: 'Watermark',
  section: 'Input',
  purpose:
    'Rows arrive out of order, so something must say when to stop waiting. The watermark is that claim: no more rows at or before this event time. Windows fire on it.',
  inputs: 'one',
  outputs: 'main',
  scales: false,
  passes: 'all',
  assigns: 'watermarks',
  state: undefined,
  time: ({ delay }) => ({ delay }),
  settings: watermarkSettings,
  starter: { delay: '5s' },
  setAside: { spark: GENERATOR, 'kafka-streams': GENERATOR, batch: ['delay', ...GENERATOR] },
  timingSettings: [...Object.keys(watermarkSettings), 'cost'],

  summary({ strategy, delay, idleAfter, points }) {
    if (strategy !== 'bounded')
      return strategy === 'perfect' ? strategy : count(points.length, 'scripted point');
    return `${formatDuration(delay)} delay${idleAfter === undefined ? '' : ` · idle ${formatDuration(idleAfter)}`}`;
  },

  stream({ strategy, idleAfter, emitEvery }, [input], check) {
    check.timed(input!);
    if (strategy === 'bounded' && idleAfter !== undefined && emitEvery === 0) {
      check.refuse('Idleness is noticed only at ticks. Set “Emit every” above 0, or clear “Idle after”.', [
        'idleAfter',
      ]);
    }
    if (strategy === 'perfect' && input!.computed) {
      check.refuse(
        'A perfect watermark looks ahead in the sources, so it cannot follow a node that holds records back. Put it before that node.',
        ['strategy'],
      );
    }
    return { ...unkeyed(input!), watermarked: true };
  },
});
