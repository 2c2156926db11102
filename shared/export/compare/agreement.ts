import { groupBy } from '../../base/group-by';
import { identity, isRow, type Row, type Value } from '../../base/values';
import { formatNumber, shorten } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import type { Run } from '../../trace/reader/run';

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
}

/** A missing field is null, and fractions count to twelve digits, since sums depend on their order. */
function settled(value: Value): Value {
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(12));
  if (Array.isArray(value)) return value.map(settled);
  return isRow(value)
    ? Object.fromEntries(
        Object.entries(value).flatMap(([field, own]) => (own === null ? [] : [[field, settled(own)]])),
      )
    : value;
}

/** Text that is equal for values that count as the same. */
export const likeness = (value: Value): string => identity(settled(value));

const nameOf = ({ sink, at, record, isRemoval = false }: Result): string =>
  likeness([sink, at, isRemoval, record]);

export const differingFields = (one: Row, other: Row): string[] =>
  Object.keys({ ...one, ...other }).filter(
    (field) => likeness(one[field] ?? null) !== likeness(other[field] ?? null),
  );

/** What a sentence calls the two. */
type Sides = readonly [string, string];

const SHOWN = 200;

/** Of a long row, the fields that differ come first, so that they are not cut off. */
function deed(own: Result | undefined, other: Result | undefined): [verb: string, row: string] {
  if (!own) return [other!.isRemoval ? 'takes back' : 'writes', 'nothing like it'];
  const { record, isRemoval } = own;
  const first = other && JSON.stringify(record).length > SHOWN ? differingFields(record, other.record) : [];
  const shown = { ...Object.fromEntries(first.map((field) => [field, null])), ...record };
  return [isRemoval ? 'takes back' : 'writes', shorten(JSON.stringify(shown), SHOWN)];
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
  const { sink, at, record, isRemoval, frame = replay.frames.upTo(at) } = first;
  const others = (first === lost ? surplus : missing).filter(
    (other) => other.sink === sink && other.isRemoval === isRemoval,
  );
  const [moment, place] = [momentOf(replay, at, frame), `${isRemoval ? 'from' : 'to'} ${sink}`];
  const [closest] = others
    .filter((other) => other.at === at)
    .map((other) => ({ other, distance: differingFields(record, other.record).length }))
    .sort((a, b) => a.distance - b.distance);
  const [ours, theirs] = first === lost ? [first, closest?.other] : [closest?.other, first];
  const same = likeness(record);
  const later = closest ? undefined : others.find((other) => likeness(other.record) === same);
  const [sooner, slower] = first === lost ? sides : sides.toReversed();
  const message = later
    ? `At ${moment}, ${sooner} ${deed(first, later).join(' ')} ${place}, and ${slower} does so only at ${namingOf(replay).time(later.at)}.`
    : `At ${moment}, ${sides[0]} ${deed(ours, theirs).join(' ')} ${place}, and ${sides[1]} ${deed(theirs, ours).join(' ')}.`;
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
