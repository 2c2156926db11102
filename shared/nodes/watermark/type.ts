import { formatDuration } from '../../base/duration';
import { count } from '../../base/words';
import { unkeyed } from '../../schema/stream';
import { BoundedWatermarks } from './bounded';
import { PerfectWatermarks } from './perfect';
import { ScriptedWatermarks } from './scripted';
import { watermarkSettings, type WatermarkSettings } from './settings';
import { defineNode } from '../../schema/node-type';

export function scriptedPoints({ strategy, points }: WatermarkSettings): WatermarkSettings['points'] {
  return strategy === 'scripted' ? points : [];
}

export const watermark = defineNode({
  name: 'watermark',
  title: 'Watermark',
  group: 'Input',
  purpose:
    'Rows arrive out of order, so something must say when to stop waiting. The watermark is that claim: no more rows at or before this event time. Windows fire on it.',
  inputs: 'one',
  outputs: 'main',
  scales: false,
  settings: watermarkSettings,
  starter: { delay: '5s' },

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

  operator(settings, context) {
    if (settings.strategy === 'perfect') return new PerfectWatermarks(settings.emitEvery, context);
    if (settings.strategy === 'scripted') return new ScriptedWatermarks(settings.points, context);
    return new BoundedWatermarks(settings, context);
  },
});
