import { formatDuration } from '../../../shared/base/duration';
import { everyIn, lazily, type Listing } from '../../../shared/base/listing';
import { isLong } from '../../../shared/base/long-numbers';
import { flatFields } from '../../../shared/base/value-words';
import { asNumber, type Value } from '../../../shared/base/values';
import { count, formatNumber, list, shorten } from '../../../shared/base/words';
import { readableRow } from '../../../shared/explanation/typed-values';
import type { SinkRow } from '../../../shared/insight/result';
import {
  rowKeyOf,
  type Difference,
  type RowPair,
  type SinkDifference,
} from '../../../shared/insight/saved/difference';
import { isExactly } from '../../../shared/insight/saved/exact-values';
import type { GraphNode } from '../../../shared/schema/graph';
import { escaped } from '../output';
import { timeText } from '../result-lines';

const FIELDS_SHOWN = 8;
const LONGEST_VALUE = 60;

export function lateLine({ node, expected, actual }: Difference['late'][number]): string {
  return `${node}: ${count(actual, 'late row')}, was ${formatNumber(expected)}.`;
}

/** What differs at a sink: the counts, then the first `most` rows of each kind. A sink that is gone has no node. */
export function* sinkLines(
  difference: SinkDifference,
  node: GraphNode | undefined,
  most: number,
): Generator<string> {
  const words = new RowWords(node);
  function* some<Item>(
    kind: string,
    items: Listing<Item>,
    lines: (item: Item) => string[],
  ): Generator<string> {
    for (const item of lazily(items, most))
      yield* lines(item).map((line, index) => `  ${(index > 0 ? '' : kind).padEnd(7)}  ${line}`);
    if (items.length > most) yield `  … and ${formatNumber(items.length - most)} more ${kind}`;
  }
  const { expected, actual, missing, changed, moved, reordered } = difference;
  yield heading(difference);
  if (expected === null || actual === null) return;
  yield* some('missing', missing, (row) => [words.row(row)]);
  yield* some('new', difference.new, (row) => [words.row(row)]);
  yield* some('changed', changed, (pair) => words.changes(pair));
  yield* some('moved', moved, (pair) => [`${words.row(pair.actual)}  (${shiftText(shiftOf(pair))})`]);
  yield* some('was', reordered ? [reordered.expected] : [], (row) => [words.row(row)]);
  yield* some('is', reordered ? [reordered.actual] : [], (row) => [words.row(row)]);
}

const shiftOf = ({ expected, actual }: RowPair): number => actual.at - expected.at;
const shiftText = (shift: number): string =>
  `${formatDuration(Math.abs(shift))} ${shift > 0 ? 'later' : 'earlier'}`;

function heading(difference: SinkDifference): string {
  const { sink, expected, actual, moved, reordered } = difference;
  if (expected === null) return `${sink}: a new sink, with ${count(actual!, 'row')}.`;
  if (actual === null) return `${sink}: this sink is gone. It had ${count(expected, 'row')}.`;
  const rows = `${sink}: ${count(actual, 'row')}, ${actual === expected ? 'as before' : `was ${formatNumber(expected)}`}`;
  if (reordered) return `${rows}, but in another order from row ${formatNumber(reordered.row)}.`;
  const kinds = (['missing', 'new', 'changed'] as const)
    .filter((kind) => difference[kind].length > 0)
    .map((kind) => `${formatNumber(difference[kind].length)} ${kind}`);
  if (moved.length > 0) {
    const shift = shiftOf(moved.at(0)!);
    const isEven = moved.length > 1 && everyIn(moved, (pair) => shiftOf(pair) === shift);
    kinds.push(
      `${formatNumber(moved.length)} only moved in time${isEven ? `, each ${shiftText(shift)}` : ''}`,
    );
  }
  return `${rows}: ${list(kinds)}.`;
}

/** Text that could be taken for another value, or whose ends would not show, has quotes. Numbers keep every digit. */
function valueText(value: Value | undefined): string {
  if (value === undefined) return 'absent';
  if (typeof value !== 'string') return typeof value === 'object' ? JSON.stringify(value) : String(value);
  // Two texts that differ must not look the same.
  const unseen = value === value.normalize() ? /[\u00a0\u200b\ufeff]/g : /[^ -~]/g;
  if (unseen.test(value)) return JSON.stringify(value).replace(unseen, escaped);
  const isNumber = asNumber(value) !== undefined && !isLong(value);
  return isNumber || /^(?:null|true|false|absent|)$|^[\s[{]|[,"\\]|\s$/.test(value)
    ? JSON.stringify(value)
    : value;
}

/** Long values are cut to where they start to differ. */
function changeText(was: string, is: string): string {
  let same = 0;
  while (same < was.length && was[same] === is[same]) same++;
  const from = same < LONGEST_VALUE - 10 ? 0 : same - 20;
  const cut = (text: string): string => shorten(from > 0 ? `…${text.slice(from)}` : text, LONGEST_VALUE);
  return `${cut(was)} → ${cut(is)}`;
}

class RowWords {
  constructor(private readonly sink: GraphNode | undefined) {}

  row(row: SinkRow, without: readonly string[] = []): string {
    const key = rowKeyOf(this.sink)?.fields ?? [];
    const all = [...this.fields(row)].filter(([name]) => !without.includes(name));
    // A wide row keeps its key before its other fields.
    const kept = all
      .toSorted(([a], [b]) => Number(key.includes(b)) - Number(key.includes(a)))
      .slice(0, FIELDS_SHOWN);
    const shown = all.filter((field) => kept.includes(field));
    const fields = shown.map(([name, value]) => `${name} ${shorten(valueText(value), LONGEST_VALUE)}`);
    if (shown.length < all.length) fields.push('…');
    const isPlain = !row.pane || (row.pane.timing === 'on-time' && !row.pane.retraction);
    return [timeText(row.at), row.change, fields.join(', '), !isPlain && `(${paneText(row)})`]
      .filter(Boolean)
      .join('  ');
  }

  /** The row by what stayed, then a line for each field that did not. */
  changes(pair: RowPair): string[] {
    const { expected, actual } = pair;
    const [was, is] = [new Map(flatFields(expected.record)), new Map(flatFields(actual.record))];
    const readable = [this.fields(expected), this.fields(actual)];
    const change = (name: string): string => {
      const [before, after] = readable.map((fields) => valueText(fields.get(name)));
      // A time may have become its own text.
      return before === after
        ? changeText(JSON.stringify(was.get(name)), JSON.stringify(is.get(name)))
        : changeText(before!, after!);
    };
    const names = [...new Set([...is.keys(), ...was.keys()])].filter(
      (name) => !isExactly(was.get(name), is.get(name)),
    );
    const lines = names.slice(0, FIELDS_SHOWN).map((name) => `${name}: ${change(name)}`);
    if (names.length > FIELDS_SHOWN) lines.push(`… and ${count(names.length - FIELDS_SHOWN, 'more field')}`);
    if (paneText(expected) !== paneText(actual)) lines.push(`${paneText(expected)} → ${paneText(actual)}`);
    const shift = shiftOf(pair) === 0 ? '' : `  (${shiftText(shiftOf(pair))})`;
    return [this.row(actual, names) + shift, ...lines.map((line) => `  ${line}`)];
  }

  private fields({ record }: SinkRow): Map<string, Value> {
    const types = this.sink?.stream.types ?? new Map();
    return new Map(flatFields(readableRow(record, types, timeText)));
  }
}

function paneText({ pane }: SinkRow): string {
  return pane ? `${pane.timing} pane ${pane.index}${pane.retraction ? ', retracted' : ''}` : 'no pane';
}
