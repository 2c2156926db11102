import { DAY } from '../base/duration';
import { memo } from '../base/memo';
import { toned, type Phrase } from '../base/sentence';
import { identityAmong } from '../base/same-value';
import { formatSpan, formatTime, type TimeStyle } from '../base/time-text';
import { briefNumber, flatFields, valueInWords } from '../base/value-words';
import { identity, type Value } from '../base/values';
import { count, formatNumber, list, shorten } from '../base/words';
import type { Events } from '../input/events';
import { isTimestamp } from '../schema/field-type';
import { holdsWindows, type GraphNode } from '../schema/graph';
import type { Span } from '../trace/decisions';
import { NO_KEY } from '../trace/keys';
import type { Run } from '../trace/reader/run';
import { layoutOf } from '../trace/reader/watermarks';

/** A value within a sentence or a cell. */
export function formatValue(value: Value): string {
  return shorten(valueInWords(value, briefNumber), typeof value === 'object' ? 120 : 40);
}

const WORDINGS: readonly ((value: Value) => string)[] = [
  formatValue,
  (value) => valueInWords(value),
  identity,
];

/** The briefest way to write some values in which no two that differ, by more than float noise, look the same. */
export function wordingApart(values: readonly Value[]): (value: Value) => string {
  const distinct = (words: (value: Value) => string): number => new Set(values.map(words)).size;
  const needed = Math.max(distinct(identityAmong(values)), distinct(WORDINGS[1]!));
  return WORDINGS.find((words) => distinct(words) >= needed)!;
}

const spanOf = memo(({ order, eventTimes }: Events): [first: number, last: number] => {
  let [first, last] = [Infinity, -Infinity];
  for (let place = 0; place < order.length; place++) {
    first = Math.min(first, eventTimes[order[place]!]!);
    last = Math.max(last, eventTimes[order[place]!]!);
  }
  return [first, last];
});

function styleOf(run: Run): TimeStyle {
  const zones = run.graph.nodes.flatMap(({ time }) => time.zone ?? []);
  let [first, last] = run.arrivals;
  for (const [from, to] of [...run.sources.values()].map((events) => spanOf(events)))
    [first, last] = [Math.min(first, from), Math.max(last, to)];
  // A watermark that trails by a day would otherwise read as if it were level with its rows.
  first -= Math.max(0, ...run.graph.nodes.map(({ time }) => time.delay ?? 0));
  return { zone: zones.findLast((zone) => zone !== 'UTC') ?? 'UTC', dated: last - first > DAY / 2 };
}

/** How every sentence about a run names its times, keys, windows and records. */
export class Naming {
  readonly style: TimeStyle;

  constructor(private readonly run: Run) {
    this.style = styleOf(run);
  }

  time(time: number): string {
    return formatTime(time, this.style);
  }

  /** The processing time of a frame. */
  at(frame: number): string {
    return this.time(this.run.frames.at.at(frame));
  }

  watermark(value: number): Phrase {
    return toned('watermark', this.time(value));
  }

  span({ start, end }: Span): string {
    return formatSpan(start, end, this.style);
  }

  /** `card B`; empty on an unkeyed stream. */
  key(node: GraphNode, key: number): string {
    if (key === NO_KEY) return '';
    const fields = node.key ?? node.stream.key ?? [];
    const values = this.run.keys.valuesOf(key);
    return values
      .map((value, index) => `${shorten(fields[index] ?? 'key', 24)} ${formatValue(value)}`)
      .join(', ');
  }

  /** `window 12:01–12:02 of card B`, `session 12:00:05–12:00:35 of user A`, `the global window`. */
  window(node: GraphNode, entry: Span & { key: number }): string {
    const { kind } = node.time.windows!;
    const key = this.key(node, entry.key);
    const name =
      kind === 'global' ? 'the global window' : `${kind === 'session' ? kind : 'window'} ${this.span(entry)}`;
    return key ? `${name} of ${key}` : name;
  }

  /** A record's fields in words. Times, such as a window's bounds, read as on a clock. */
  fields(record: number, words: (value: Value) => string): [path: string, text: string][] {
    const { types } = this.run.graph.nodes[this.run.records.nodeOf(record)]!.stream;
    return flatFields(this.run.records.row(record)).map(([path, value]) => [
      path,
      typeof value === 'number' && isTimestamp(types.get(path)) ? this.time(value) : words(value),
    ]);
  }

  /** `n = 3 and total = 120`, from a record that has these fields. */
  values(record: number, fields: readonly string[]): string {
    const value = (field: string): string => formatValue(this.run.records.reader(field)(record));
    return list(
      fields.map((field) => `${field} = ${value(field)}`),
      'and',
      4,
    );
  }

  /** `row 24`, `row 3 of prices`, `the pane of window 12:01–12:02 of card B`, `the pair of row 2 and row 5`. */
  record(record: number): string {
    const { records } = this.run;
    const origin = records.origin(record);
    const node = this.run.makerOf(origin);
    const from = records.sourceOf(origin);
    if (from)
      return `row ${formatNumber(origin - from.first + 1)}${records.sources.length > 1 ? ` of ${node.name}` : ''}`;
    const sides = records.parents(origin).map((side) => this.record(side));
    if (sides.length > 0) {
      const made =
        sides.length === 1 ? sides[0]! : `the ${sides.length === 2 ? 'pair' : 'result'} of ${list(sides)}`;
      return records.isRetraction(record) ? `the retraction for ${made}` : made;
    }
    const pane = this.run.paneOf(origin);
    if (!pane) return `a record of ${this.time(records.time(origin))} from the savepoint`;

    return `the ${records.isRetraction(record) ? 'retraction' : 'pane'} of ${this.window(node, pane.entry)}`;
  }

  /** `3 windows` or `1 record`, of a node's state. */
  held(node: GraphNode, entries: number): string {
    return count(entries, holdsWindows(node) ? 'window' : 'record');
  }

  /** `partition 0` or `subtask 1`, for an index into a watermark node's lanes; `the stream` if it has only one. */
  lane(node: GraphNode, index: number): string {
    const { lanes } = layoutOf(this.run, node);
    if (lanes.length < 2) return 'the stream';
    const { partition, subtask } = lanes[index]!;
    return partition === undefined ? `subtask ${subtask}` : `partition ${shorten(partition, 24)}`;
  }
}

export const namingOf = memo((run: Run): Naming => new Naming(run));
