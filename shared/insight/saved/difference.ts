import { LazyList, type Listing } from '../../base/listing';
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
  missing: Listing<SinkRow>;
  new: Listing<SinkRow>;
  changed: Listing<RowPair>;
  /** Those that differ only in when they became visible. */
  moved: Listing<RowPair>;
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

type Rows = Listing<SinkRow>;

/** One of the passes that pair rows off. */
interface Pass {
  /** An index into the likenesses. */
  likeness: number;
  atOneTime: boolean;
}

/** The rows of one side from the first that differs, as numbers, so that none is held as an object. */
class Side {
  /** Those that are not paired off yet, by index. */
  rest: Int32Array;
  readonly times: Float64Array;
  private readonly hashes: Int32Array[];

  constructor(
    readonly rows: Rows,
    from: number,
    likenesses: readonly Likeness[],
  ) {
    this.rest = new Int32Array(rows.length - from).map((_, index) => from + index);
    this.times = new Float64Array(rows.length);
    this.hashes = likenesses.map(() => new Int32Array(rows.length));
    for (const index of this.rest) {
      const row = rows.at(index)!;
      this.times[index] = row.at;
      likenesses.forEach((likeness, which) => (this.hashes[which]![index] = likeness.hash(row)));
    }
  }

  hash(index: number, { likeness, atOneTime }: Pass): number {
    const hash = this.hashes[likeness]![index]!;
    return atOneTime ? hashOf(this.times[index], hash) : hash;
  }

  unpaired(): Rows {
    const { rest, rows } = this;
    return new LazyList(rest.length, (index) => rows.at(rest[index]!)!);
  }
}

const isSame = (a: SinkRow, b: SinkRow): boolean => a.at === b.at && CONTENT.fits(a, b);

function rowDifference(was: Rows, is: Rows, key: RowKey | undefined): RowDifference | undefined {
  let same = 0;
  while (same < was.length && same < is.length && isSame(was.at(same)!, is.at(same)!)) same++;
  if (same === was.length && same === is.length) return undefined;

  // A sink may not hold its key, or may have had it under other names.
  const isKeyed = key?.fields.every((field) =>
    [was.at(0), is.at(0)].every((row) => row && readField(row.record, field) !== undefined),
  );
  const keyed = key && isKeyed ? [byKey(key.fields)] : [];
  const likenesses = [CONTENT, ...keyed, ...(!isKeyed || key?.isGuess ? [MOST_FIELDS] : [])];
  const [expected, actual] = [new Side(was, same, likenesses), new Side(is, same, likenesses)];
  const partners = new Int32Array(is.length);
  const pair = (likeness: Likeness, atOneTime: boolean): number[] =>
    pairOff(expected, actual, likeness, { likeness: likenesses.indexOf(likeness), atOneTime }, partners);
  const pairs = (rows: readonly number[]): Listing<RowPair> =>
    new LazyList(rows.length, (index) => ({
      expected: was.at(partners[rows[index]!]!)!,
      actual: is.at(rows[index]!)!,
    }));

  pair(CONTENT, true);
  const reordered = expected.rest.length + actual.rest.length === 0 && {
    reordered: { row: same + 1, expected: was.at(same)!, actual: is.at(same)! },
  };
  const moved = pair(CONTENT, false);
  const changed = likenesses
    .slice(1)
    .flatMap((each) => (each === MOST_FIELDS ? pair(each, true) : pair(each, true).concat(pair(each, false))))
    .sort((a, b) => actual.times[a]! - actual.times[b]!);
  return {
    missing: expected.unpaired(),
    new: actual.unpaired(),
    changed: pairs(changed),
    moved: pairs(moved),
    ...reordered,
  };
}

const NONE = -1;

/**
 * Takes the rows that fit each other out of the rest of both sides, earliest with earliest. Gives the actual ones,
 * and notes the expected one of each in `partners`.
 */
function pairOff(
  expected: Side,
  actual: Side,
  likeness: Likeness,
  pass: Pass,
  partners: Int32Array,
): number[] {
  const missing = expected.rest;
  if (missing.length === 0 || actual.rest.length === 0) return [];
  // A hash table of chains through `next`, where the head of each bucket comes after the rows.
  const buckets = 2 ** Math.ceil(Math.log2(2 * missing.length));
  const headOf = (hash: number): number => missing.length + (hash & (buckets - 1));
  const next = new Int32Array(missing.length + buckets).fill(NONE);
  const hashes = missing.map((index) => expected.hash(index, pass));
  for (let row = missing.length - 1; row >= 0; row--) {
    const head = headOf(hashes[row]!);
    next[row] = next[head]!;
    next[head] = row;
  }

  const taken = new Uint8Array(missing.length);
  const paired: number[] = [];
  actual.rest = actual.rest.filter((index) => {
    const hash = actual.hash(index, pass);
    let tries = likeness.tries ?? Infinity;
    let own: SinkRow | undefined;
    for (let before = headOf(hash), row; (row = next[before]!) !== NONE && tries-- > 0; before = row) {
      const other = missing[row]!;
      if (hashes[row] !== hash || (pass.atOneTime && expected.times[other] !== actual.times[index])) continue;
      if (!likeness.fits(expected.rows.at(other)!, (own ??= actual.rows.at(index)!))) continue;
      next[before] = next[row]!;
      taken[row] = 1;
      partners[index] = other;
      paired.push(index);
      return false;
    }
    return true;
  });
  expected.rest = missing.filter((_, row) => !taken[row]);
  return paired;
}
