import { isRow } from '../../base/values';
import { aggregates } from '../../schema/aggregates';
import { INSTANT, type Field } from '../../schema/field-type';
import { choice, dialect, duration, group, integer, type Parsed } from '../../schema/settings';
import { isBounded, windowColumns, windowShape, windowTime } from '../../schema/window-shape';

type Written = Readonly<Record<string, unknown>>;

const kindIn = ({ window }: Written): unknown => isRow(window) && window.kind;
const hasTriggers = (written: Written): boolean => written.dialect !== 'sql' && kindIn(written) !== 'count';

export const windowSettings = {
  window: windowShape,
  aggregates,
  allowedLateness: duration(
    'Allowed lateness',
    'How long a window is kept after it fires. A row that comes in that time fires a late pane.',
  )
    .or(0)
    .when((written) => hasTriggers(written) && written.time !== 'processing' && kindIn(written) !== 'global'),
  early: group('Early panes', 'Results so far, before the watermark says that the window is complete.', {
    count: integer('Every n rows', 'Fires after this many new rows.', 1, 1e9).optional('never'),
    after: duration('After', 'Fires this long after the first row that is in no pane yet.').optional('never'),
  })
    .optional('none')
    .like({ after: '10s' })
    .when(hasTriggers),
  mode: choice('Later panes', 'How a pane relates to the earlier ones of its window.', {
    accumulating: 'Accumulating',
    discarding: 'Discarding',
    retracting: 'Retracting',
  })
    .or('accumulating')
    .when(hasTriggers),
  time: windowTime.when((written) => kindIn(written) !== 'count'),
  dialect: dialect(
    'Rules',
    'In Flink SQL a window fires once, its bounds are window_start, window_end and window_time, and any size can follow a time zone.',
  ).advanced(),
};

export type WindowSettings = Parsed<typeof windowSettings>;

/** The fields of a window's panes, in order. */
export function paneFields(settings: WindowSettings, key: readonly string[] = []): string[] {
  return [
    ...key,
    ...boundFields(settings).map(({ name }) => name),
    ...settings.aggregates.map(({ as }) => as),
  ];
}

/** The fields that give a window's start and end, and in SQL its time. */
export function boundFields({ window, dialect: rules }: WindowSettings): Field[] {
  if (!isBounded(window)) return [];
  if (rules === 'sql') return windowColumns(window.timeZone);
  return ['windowStart', 'windowEnd'].map((name) => ({ name, type: INSTANT }));
}

/** How long after `end - 1` a window is removed. */
export function keptFor({ time, allowedLateness }: WindowSettings): number {
  return time === 'event' ? allowedLateness : 0;
}
