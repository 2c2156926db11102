import { choice, dialect, duration, instant, listOf, toggle, type Parsed } from '../../schema/settings';

const bounded = ({ strategy = 'bounded' }: Readonly<Record<string, unknown>>): boolean =>
  strategy === 'bounded';

export const watermarkSettings = {
  strategy: choice(
    'Strategy',
    'Bounded trails the newest event time. Perfect looks ahead, which no real job can. Scripted follows your points.',
    { bounded: 'Bounded', perfect: 'Perfect', scripted: 'Scripted' },
  ).or('bounded'),
  delay: duration(
    'Delay',
    'How far the watermark stays behind the newest event time, to wait for stragglers.',
  )
    .or(0)
    .when(bounded),
  idleAfter: duration(
    'Idle after',
    'A partition that is silent for this long stops holding the watermark back.',
    1,
  )
    .optional('never')
    .like('30s')
    .when(bounded),
  points: listOf('Points', 'At each processing time, the watermark to emit.', {
    at: instant('At', 'The processing time.'),
    watermark: instant('Watermark', 'The event time that it moves to.'),
  })
    .or([])
    .when(({ strategy }) => strategy === 'scripted'),
  emitEvery: duration('Emit every', 'The watermark moves only at these ticks; with 0, after each record.')
    .or('200ms')
    .when(({ strategy }) => strategy !== 'scripted')
    .advanced(),
  emitAbove: duration('Emit at once above', 'A row that moves it by more than this does not wait for a tick.')
    .optional('never')
    .like(0)
    .when(bounded)
    .advanced(),
  dialect: dialect(
    'Made as in',
    "The DataStream API's watermark is the newest time less the delay and one more millisecond. SQL's has no such millisecond.",
  )
    .when(bounded)
    .advanced(),
  perPartition: toggle(
    'Per partition',
    'Keep a watermark for each partition and take the lowest. Needs to be wired straight to a source.',
  )
    .or(true)
    .when(bounded)
    .advanced(),
  maxAhead: duration(
    'Max ahead',
    'A row further ahead of the clock than this passes, but moves no watermark.',
  )
    .optional('no limit')
    .like('1m')
    .when(bounded)
    .advanced(),
  maxDrift: duration(
    'Max drift',
    'A partition this far ahead of the slowest one is not read until that catches up.',
  )
    .optional('no limit')
    .like('1m')
    .when(bounded)
    .advanced(),
};

export type WatermarkSettings = Parsed<typeof watermarkSettings>;

/** From a row's time to the watermark that it allows. */
export function lagOf(settings: Pick<WatermarkSettings, 'delay' | 'dialect'>): number {
  return settings.delay + (settings.dialect === 'sql' ? 0 : 1);
}
