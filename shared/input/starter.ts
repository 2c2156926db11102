import { DAY, formatDuration, HOUR, isWholeDays, MINUTE, SECOND } from '../base/duration';
import { fileName } from '../base/file-name';
import { Zone } from '../base/zone';
import { FORMAT_VERSION, type Pipeline, type PipelineNode } from '../schema/pipeline';
import type { Events } from './events';
import { ADDITIVE, wordsOf, type SourceGuess } from './guess';
import { coveringDelays, ROUND_DURATIONS } from './profile';
import { spread } from './steps';

const WINDOW_SIZES = [
  ...[1, 5, 10, 30].map((n) => n * SECOND),
  ...[1, 5, 15].map((n) => n * MINUTE),
  ...[1, 6].map((n) => n * HOUR),
  ...[1, 7, 30].map((n) => n * DAY),
];

/** A source node's settings as a pipeline file writes them, such as `{ file, eventTime }`. */
export type WrittenSource = Readonly<Record<string, unknown>>;

/** A window size that gives a timeline's worth of windows, and a delay that covers 99% of the rows. */
export function suitedTiming(events: Events, timeZone = 'UTC'): { size: number; delay: number } {
  const { order, eventTimes } = events;
  const times = spread(order.length, 1000)
    .map((i) => eventTimes[order[i]!]!)
    .toSorted((a, b) => a - b);
  // A stray time at either end should not stretch the windows.
  const trim = times.length > 10 ? Math.ceil(times.length / 100) : 0;
  const span = (times.at(-1 - trim) ?? 0) - (times[trim] ?? 0);
  const wanted = span / Math.max(2, Math.min(20, order.length / 5));
  const distance = (size: number): number => Math.abs(Math.log(size / (wanted || MINUTE)));
  // Only whole days can follow a zone. A shorter window counts in UTC, so it must fit the zone's offsets.
  const offsets = [...new Set(times.map((time) => Zone.named(timeZone).offsetAt(time)))];
  const fits = (size: number): boolean => isWholeDays(size) || offsets.every((offset) => offset % size === 0);
  const size = WINDOW_SIZES.filter(fits).reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const { p99 } = coveringDelays(events);
  const covering = ROUND_DURATIONS.find((delay) => delay >= p99) ?? Infinity;
  // With a delay as long as the data no window would fire, and the replay would show nothing.
  return {
    size,
    delay: Math.min(
      covering,
      ROUND_DURATIONS.findLast((delay) => delay <= span / 2)!,
    ),
  };
}

/** source → watermark → keyBy → window → sink for `events`, which `source` gives. With no key there is no keyBy. A table gets a group-by, and so no watermark. */
export function starterPipeline(
  source: WrittenSource,
  events: Events,
  { key, value }: Pick<SourceGuess, 'key' | 'value'>,
): Pipeline {
  const timeZone = typeof source.timeZone === 'string' ? source.timeZone : 'UTC';
  const { size, delay } = suitedTiming(events, timeZone);
  const local = timeZone !== 'UTC' && isWholeDays(size);
  const window = { kind: 'tumbling', size: formatDuration(size), ...(local && { timeZone }) };
  const aggregates: Record<string, string>[] = [{ fn: 'count', as: key === 'n' ? 'rows' : 'n' }];
  if (value !== undefined) {
    const [fn, as] = ADDITIVE.test(wordsOf(value)) ? ['sum', 'total'] : ['avg', 'average'];
    aggregates.push({ fn, field: value, as: as === key ? fn : as });
  }
  const keyBy = key === undefined ? [] : [{ id: 'by-key', type: 'keyBy', field: key }];
  const nodes: PipelineNode[] =
    (events.changes ?? events.isStatic)
      ? [
          { id: 'table', type: 'source', ...source },
          ...keyBy,
          { id: 'totals', type: 'groupBy', aggregates },
          { id: 'results', type: 'sink', delivery: 'idempotent' },
        ]
      : [
          { id: 'events', type: 'source', ...source },
          { id: 'watermark', type: 'watermark', delay: formatDuration(delay) },
          ...keyBy,
          { id: 'window', type: 'window', window, aggregates },
          { id: 'results', type: 'sink' },
        ];
  return {
    version: FORMAT_VERSION,
    name:
      fileName(events.table.file?.name ?? '').replace(/(?:\.\w{1,7})?(?:\.(?:gz|zst|zip))?$/i, '') ||
      'Untitled',
    nodes,
    edges: nodes.slice(1).map(({ id }, i) => ({ from: nodes[i]!.id, to: id })),
  };
}
