import { groupBy } from '../../base/group-by';
import type { Row, Value } from '../../base/values';
import { count, formatNumber, shorten } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import type { Run } from '../../trace/reader/run';
import { differingFields, likeness, mismatchesOf, type IsExact, type Path } from './likeness';

/** How far another run agrees with a replay. */
export interface Comparison {
  /** The replay's results, and how many of them the other gave too, at the same instant. */
  results: number;
  agreed: number;
  /** The other's results that the replay lacks. */
  surplus: number;
  /** The earliest. */
  difference?: { sink: string; frame: number; message: string };
  /** Why the difference may be neither side's fault. */
  doubt?: string;
}

/** A row that a sink gains or loses at an instant. Sinks go by their ids. */
export interface Result {
  sink: string;
  at: number;
  record: Row;
  isRemoval?: boolean;
  /** Known for the replay's. */
  frame?: number;
  isExact?: IsExact;
}

const nameOf = ({ sink, at, record, isRemoval = false, isExact }: Result): string =>
  likeness([sink, at, isRemoval]) + likeness(record, isExact);

/** What a sentence calls the two. */
type Sides = readonly [string, string];

/** Characters of a row, and of one value. */
const [SHOWN, SHOWN_OF_VALUE] = [200, 60];
const MOST_MISMATCHES = 3;

const isLong = ({ record }: Result): boolean => JSON.stringify(record).length > SHOWN;

function deed(own: Result | undefined, other?: Result): string {
  const verb = (own ?? other)!.isRemoval ? 'takes back' : 'writes';
  return `${verb} ${own ? shorten(JSON.stringify(own.record), SHOWN) : 'nothing like it'}`;
}

/** Arrays count from 1, as in SQL. */
const pathText = (path: Path): string =>
  path
    .map((step, depth) => (typeof step === 'number' ? `[${step + 1}]` : depth ? `.${step}` : step))
    .join('');

/** Long values are shown from just before where they part. */
function excerpts(values: readonly Value[]): string[] {
  const texts = values.map((value) => Array.from(JSON.stringify(value)));
  const shared = texts[0]!.findIndex((character, place) => character !== texts[1]![place]);
  const from = shared < SHOWN_OF_VALUE - 10 ? 0 : shared - 10;
  return texts.map((text) => shorten(`${from ? '…' : ''}${text.slice(from).join('')}`, SHOWN_OF_VALUE));
}

/** For rows too long to compare by eye. */
function contrast(ours: Result, theirs: Result, sides: Sides): string {
  const mismatches = mismatchesOf(ours.record, theirs.record, ours.isExact);
  const clauses = mismatches.slice(0, MOST_MISMATCHES).map(({ path, values }) => {
    const [own, other] = excerpts(values);
    return `${shorten(pathText(path))} is ${own} in ${sides[0]}'s and ${other} in ${sides[1]}'s`;
  });
  const more = mismatches.length - clauses.length;
  return [...clauses, ...(more > 0 ? [`and they differ in ${count(more, 'more value')}`] : [])].join('; ');
}

function differenceOf(
  replay: Run,
  missing: Result[],
  surplus: Result[],
  sides: Sides,
): Comparison['difference'] {
  const [lost] = missing;
  const first = lost && !(surplus[0] && surplus[0].at < lost.at) ? lost : surplus[0];
  if (!first) return undefined;
  const { sink, at, record, isRemoval, isExact, frame = replay.frames.upTo(at) } = first;
  const others = (first === lost ? surplus : missing).filter(
    (other) => other.sink === sink && other.isRemoval === isRemoval,
  );
  const [moment, place] = [momentOf(replay, at, frame), `${isRemoval ? 'from' : 'to'} ${sink}`];
  const [closest] = others
    .filter((other) => other.at === at)
    .map((other) => ({ other, distance: differingFields(record, other.record, isExact).length }))
    .sort((a, b) => a.distance - b.distance);
  const [ours, theirs] = first === lost ? [first, closest?.other] : [closest?.other, first];
  if (ours && theirs && [ours, theirs].some(isLong)) {
    const both = `both ${isRemoval ? 'take back' : 'write'} a row ${place}`;
    const row = shorten(JSON.stringify(ours.record), SHOWN);
    const message = `At ${moment}, ${both}, but ${contrast(ours, theirs, sides)}. In ${sides[0]}, the row is ${row}.`;
    return { sink, frame, message };
  }
  const same = likeness(record, isExact);
  const later = closest ? undefined : others.find((other) => likeness(other.record, isExact) === same);
  const [sooner, slower] = first === lost ? sides : sides.toReversed();
  const message = later
    ? `At ${moment}, ${sooner} ${deed(first)} ${place}, and ${slower} does so only at ${namingOf(replay).time(later.at)}.`
    : `At ${moment}, ${sides[0]} ${deed(ours, theirs)} ${place}, and ${sides[1]} ${deed(theirs, ours)}.`;
  return { sink, frame, message };
}

export function momentOf(replay: Run, at: number, frame: number): string {
  return `${namingOf(replay).time(at)} (frame ${formatNumber(frame)})`;
}

/** Holds Flink's results against the replay's. `doubtAbout` says why a sink's may differ through no fault. */
export function agreementOf(
  replay: Run,
  expected: readonly Result[],
  real: readonly Result[],
  doubtAbout: (sink: string) => string | undefined = () => undefined,
  sides: Sides = ['the replay', 'Flink'],
): Comparison {
  const unmatched = groupBy(real, nameOf);
  const missing = expected.filter((result) => !unmatched.get(nameOf(result))?.pop());
  const surplus = [...unmatched.values()].flat().sort((a, b) => a.at - b.at);
  const doubts = new Map(
    [...new Set([...missing, ...surplus].map(({ sink }) => sink))].map((sink) => [sink, doubtAbout(sink)]),
  );
  const isSure = ({ sink }: Result): boolean => doubts.get(sink) === undefined;
  const difference =
    differenceOf(replay, missing.filter(isSure), surplus.filter(isSure), sides) ??
    differenceOf(replay, missing, surplus, sides);
  const doubt = difference && doubts.get(difference.sink);
  return {
    results: expected.length,
    agreed: expected.length - missing.length,
    surplus: surplus.length,
    ...(difference && { difference }),
    ...(doubt && { doubt }),
  };
}
