import { roughDuration } from '../base/duration';
import { fileName } from '../base/file-name';
import { memo } from '../base/memo';
import { asNumber } from '../base/values';
import { count } from '../base/words';
import type { Events } from '../input/events';
import type { SourceSettings } from '../input/source-settings';
import { timeReader } from '../input/time/shapes';
import { unitOfMagnitude } from '../input/time/units';
import { percentilesOf } from '../query/timeline/percentiles';
import { samplerOf } from '../query/timeline/sampler';
import { downstreamOf } from '../schema/graph';
import type { Run } from '../trace/reader/run';

const ZONELESS = /\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?$/i;
const OFFSET = /\d:\d\d[\d:.,]* ?[+-]\d\d:\d\d$/;

function countRows({ order }: Events, test: (row: number, place: number) => boolean): number {
  let rows = 0;
  for (let place = 0; place < order.length; place++) if (test(order[place]!, place)) rows++;
  return rows;
}

function aboutOrder(events: Events, arrivalField: string | undefined): string | false {
  const { order } = events;
  const backward = countRows(events, (row, place) => row < order[place - 1]!) / order.length;
  if (arrivalField === undefined || backward < 0.2) return false;
  const isNewestFirst =
    countRows(events, (row) => events.eventTimes[row]! < events.eventTimes[row - 1]!) > 0.9 * order.length;
  return `The file is ${isNewestFirst ? 'sorted newest first' : 'not in order of arrival'}. Its rows are replayed in order of ${arrivalField}.`;
}

function aboutArrival(events: Events): (string | false)[] {
  const { order, eventTimes, arrivalTimes } = events;
  if (events.arrivalEstimated) return [];
  const early = countRows(events, (row) => arrivalTimes[row]! < eventTimes[row]!);
  const delays = percentilesOf(
    [0, order.length],
    samplerOf(order.length, (place) => arrivalTimes[order[place]!]! - eventTimes[order[place]!]!),
  );
  const about = (delay: number): string => `${delays?.sampled ? 'about ' : ''}${roughDuration(delay)}`;
  return [
    early > 0 &&
      `${count(early, 'row arrives', 'rows arrive')} before ${early === 1 ? 'its' : 'their'} own event time: the two clocks disagree.`,
    !!delays &&
      delays.median > 0 &&
      `Half of the rows take ${about(delays.median)} or more to arrive, and one in 100 takes ${about(delays.p99)} or more.`,
  ];
}

function aboutTimes(
  { table }: Events,
  { eventTime, arrivalTime, timeZone }: SourceSettings,
): (string | false)[] {
  return [...new Set([eventTime, arrivalTime])].map((field) => {
    const first = field === undefined ? null : (timeReader(table, field)?.(0) ?? null);
    const unit =
      table.file && Math.abs(asNumber(first) ?? 0) >= 1e14 && unitOfMagnitude(Math.abs(asNumber(first)!));
    if (unit) return `${field} is in ${unit}. Digits below a millisecond are cut off.`;
    const isLocal = typeof first === 'string' && ZONELESS.test(first) && !OFFSET.test(first);
    return (
      isLocal &&
      field === eventTime &&
      timeZone === 'UTC' &&
      'The times name no zone, and are read as UTC. If they are local, set the time zone, or a clock change will look like a missing or doubled hour.'
    );
  });
}

/** What someone who has just opened these rows should know about them. `keys` are the fields that they are keyed by. */
export function odditiesOf(events: Events, source: SourceSettings, keys: readonly string[]): string[] {
  const empty = keys.map((field) => {
    const read = events.table.reader(field);
    const rows = read ? countRows(events, (row) => read(row) === null) : 0;
    return rows > 0 && `${count(rows, 'row has', 'rows have')} no ${field}. They count under one key, null.`;
  });
  if (events.isStatic) return empty.filter((oddity) => oddity !== false);
  // A retraction has the time of its old row, which says nothing of order or delay.
  const timing = events.changes
    ? []
    : [aboutOrder(events, source.backfill ? undefined : events.arrivalField), ...aboutArrival(events)];
  return [...timing, ...aboutTimes(events, source), ...empty].filter((oddity) => oddity !== false);
}

/** For each source that reads a file. */
export const fileNotesOf = memo((run: Run): { id: string; name: string; oddities: string[] }[] =>
  [...run.sources].flatMap(([index, events]) => {
    const node = run.graph.nodes[index]!;
    const keys = downstreamOf(node).find(({ type }) => type.assigns === 'keys')?.stream.key ?? [];
    const name = events.table.file && fileName(events.table.file.name);
    return name === undefined
      ? []
      : { id: node.id, name, oddities: odditiesOf(events, node.settings as SourceSettings, keys) };
  }),
);
