import { readField, type Row, type Value } from '../../base/values';
import { overwriteKeyOf, resultKeyOf } from '../../nodes/sink/type';
import { isTimestamp } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';
import type { Key } from '../../schema/keys';
import type { SinkRow } from '../result';
import { fieldOf, hashOf, isExactly } from './exact-values';
import type { SavedResult } from './saved-result';

export interface RowPair {
  expected: SinkRow;
  actual: SinkRow;
}

export interface RowDifference {
  missing: SinkRow[];
  new: SinkRow[];
  changed: RowPair[];
  /** Those that differ only in when they became visible. */
  moved: RowPair[];
  /** If the rows differ in nothing but their order: the first place where they do, from 1. */
  reordered?: RowPair & { row: number };
}

export interface SinkDifference extends RowDifference {
  sink: string;
  /** Numbers of rows. Null on the side that has no such sink. */
  expected: number | null;
  actual: number | null;
}

/** Only what differs is listed. */
export interface Difference {
  sinks: SinkDifference[];
  late: { node: string; expected: number; actual: number }[];
}

/** The fields that say which result a row of a sink is. They only decide how a difference is told. */
export interface RowKey {
  fields: Key;
  isGuess?: boolean;
}

/** Where the job has no key, a row with a time is known by its times and texts, as its numbers are likely computed. */
export function rowKeyOf(sink: GraphNode | undefined): RowKey | undefined {
  if (!sink) return undefined;
  const { stream } = sink;
  const key = overwriteKeyOf(sink) ?? resultKeyOf(stream) ?? stream.uniqueKeys[0] ?? stream.rowKeys?.[0];
  if (key) return { fields: key };
  const naming = [...stream.types].filter(([, type]) => isTimestamp(type) || type.kind === 'STRING');
  const hasTime = naming.some(([, type]) => isTimestamp(type));
  return hasTime ? { fields: naming.map(([name]) => name), isGuess: true } : undefined;
}

export function differenceOf(
  expected: SavedResult,
  actual: SavedResult,
  keyOf: (sink: string) => RowKey | undefined,
): Difference {
  return {
    sinks: sideBySide(expected.sinks, actual.sinks).flatMap(([sink, was, is]) => {
      const rows = rowDifference(was ?? [], is ?? [], keyOf(sink));
      if (was && is && !rows) return [];
      const none = { missing: [], new: [], changed: [], moved: [] };
      return { sink, expected: was?.length ?? null, actual: is?.length ?? null, ...(rows ?? none) };
    }),
    late: sideBySide(expected.late, actual.late).flatMap(([node, was = 0, is = 0]) =>
      was === is ? [] : { node, expected: was, actual: is },
    ),
  };
}

function sideBySide<Item>(a: Record<string, Item>, b: Record<string, Item>): [string, Item?, Item?][] {
  const [left, right] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...right.keys(), ...left.keys()])].map((name) => [
    name,
    left.get(name),
    right.get(name),
  ]);
}

/** A way in which two rows may be the same one. Rows that fit have the same hash. */
interface Likeness {
  hash(row: SinkRow): number;
  fits(a: SinkRow, b: SinkRow): boolean;
  /** How many rows with its hash a row is tried against, where many that have it may not fit. */
  tries?: number;
}

const paneOf = ({ pane }: SinkRow): Row | undefined => pane as Row | undefined;

const CONTENT: Likeness = {
  hash: (row) => hashOf(row.record, hashOf(row.change, hashOf(paneOf(row)))),
  fits: (a, b) => a.change === b.change && isExactly(a.record, b.record) && isExactly(paneOf(a), paneOf(b)),
};

/** With no key to go by, half of the fields that both have must agree. */
const MOST_FIELDS: Likeness = {
  hash: ({ change }) => hashOf(change),
  fits(a, b) {
    const common = Object.keys(a.record).filter((name) => Object.hasOwn(b.record, name));
    const equal = common.filter((name) => isExactly(a.record[name], fieldOf(b.record, name)));
    return a.change === b.change && equal.length > 0 && 2 * equal.length >= common.length;
  },
  tries: 16,
};

function byKey(key: Key): Likeness {
  const idOf = ({ record, change }: SinkRow): Value => [
    change ?? null,
    ...key.map((field) => readField(record, field) ?? null),
  ];
  return { hash: (row) => hashOf(idOf(row)), fits: (a, b) => isExactly(idOf(a), idOf(b)) };
}

function atOneTime(likeness: Likeness): Likeness {
  return {
    ...likeness,
    hash: (row) => hashOf(row.at, likeness.hash(row)),
    fits: (a, b) => a.at === b.at && likeness.fits(a, b),
  };
}

const WHOLE = atOneTime(CONTENT);

function rowDifference(was: SinkRow[], is: SinkRow[], key: RowKey | undefined): RowDifference | undefined {
  let same = 0;
  while (same < was.length && same < is.length && WHOLE.fits(was[same]!, is[same]!)) same++;
  if (same === was.length && same === is.length) return undefined;

  const rest = { missing: was.slice(same), new: is.slice(same) };
  pairOff(rest, WHOLE);
  const reordered = rest.missing.length + rest.new.length === 0 && {
    reordered: { row: same + 1, expected: was[same]!, actual: is[same]! },
  };
  const moved = pairOff(rest, CONTENT);
  // A sink may not hold its key, or may have had it under other names.
  const isKeyed = key?.fields.every((field) =>
    [was[0], is[0]].every((row) => row && readField(row.record, field) !== undefined),
  );
  const likenesses = key && isKeyed ? [atOneTime(byKey(key.fields)), byKey(key.fields)] : [];
  if (!isKeyed || key?.isGuess) likenesses.push(atOneTime(MOST_FIELDS));
  const changed = likenesses.flatMap((each) => pairOff(rest, each)).sort((a, b) => a.actual.at - b.actual.at);
  return { ...rest, changed, moved, ...reordered };
}

const NONE = -1;

/** Takes the rows that fit each other out of `rest`, earliest with earliest. */
function pairOff(rest: Pick<RowDifference, 'missing' | 'new'>, likeness: Likeness): RowPair[] {
  const { missing } = rest;
  if (missing.length === 0 || rest.new.length === 0) return [];
  // A hash table of chains through `next`, where the head of each bucket comes after the rows.
  const buckets = 2 ** Math.ceil(Math.log2(2 * missing.length));
  const headOf = (hash: number): number => missing.length + (hash & (buckets - 1));
  const next = new Int32Array(missing.length + buckets).fill(NONE);
  const hashes = new Int32Array(missing.length);
  for (let row = missing.length - 1; row >= 0; row--) {
    const head = headOf((hashes[row] = likeness.hash(missing[row]!)));
    next[row] = next[head]!;
    next[head] = row;
  }

  const taken = new Uint8Array(missing.length);
  const pairs: RowPair[] = [];
  rest.new = rest.new.filter((actual) => {
    const hash = likeness.hash(actual);
    let tries = likeness.tries ?? Infinity;
    for (let before = headOf(hash), row; (row = next[before]!) !== NONE && tries-- > 0; before = row) {
      if (hashes[row] !== hash || !likeness.fits(missing[row]!, actual)) continue;
      next[before] = next[row]!;
      taken[row] = 1;
      pairs.push({ expected: missing[row]!, actual });
      return false;
    }
    return true;
  });
  rest.missing = missing.filter((_, row) => !taken[row]);
  return pairs;
}
