import { isRow } from '../../base/values';
import { aggregates } from '../../schema/aggregates';
import { choice, duration, group, integer, type Parsed } from '../../schema/settings';
import { windowShape } from './assigners';

export const windowSettings = {
  window: windowShape,
  aggregates,
  allowedLateness: duration(
    'Allowed lateness',
    'How long a window is kept after it fires. A row that comes in that time fires a late pane.',
  )
    .or(0)
    .when(({ time, window }) => time !== 'processing' && !(isRow(window) && window.kind === 'global')),
  early: group('Early panes', 'Results so far, before the watermark says that the window is complete.', {
    count: integer('Every n rows', 'Fires after this many new rows.', 1, 1e9).optional('never'),
    after: duration('After', 'Fires this long after the first row that is in no pane yet.').optional('never'),
  })
    .optional('none')
    .like({ after: '10s' }),
  mode: choice('Later panes', 'How a pane relates to the earlier ones of its window.', {
    accumulating: 'Accumulating',
    discarding: 'Discarding',
    retracting: 'Retracting',
  }).or('accumulating'),
  time: choice('Time', 'Group rows by when they happened, or by when they reach this node.', {
    event: 'Event time',
    processing: 'Processing time',
  }).or('event'),
};

export type WindowSettings = Parsed<typeof windowSettings>;

/** The fields of a window's panes, in order. */
export function paneFields(
  { window, aggregates: specs }: WindowSettings,
  key: readonly string[] = [],
): string[] {
  return [...windowFields({ window }, key), ...specs.map((spec) => spec.as)];
}

/** The fields that tell one window from another. */
export function windowFields(
  { window }: Pick<WindowSettings, 'window'>,
  key: readonly string[] = [],
): string[] {
  return window.kind === 'global' ? [...key] : [...key, 'windowStart', 'windowEnd'];
}

/** How long after `end - 1` a window is removed. */
export function keptFor({ time, allowedLateness }: WindowSettings): number {
  return time === 'event' ? allowedLateness : 0;
}
