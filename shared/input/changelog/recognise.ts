import { groupBy } from '../../base/group-by';
import { asText, isRow, type Value } from '../../base/values';
import { changeFormatOf } from '../change-marks';
import { Kind, type Table } from '../events';
import { KAFKA_ARRIVALS, type NamedField } from '../fields';
import { wordsOf } from '../guess';
import type { SourceSettings } from '../source-settings';
import { spread } from '../steps';
import { keyFields } from './formats';
import type { Images } from './images';
import type { Changelog } from './settings';

const SAMPLE = 300;

/** The kind of changelog that some messages are, if they show it. */
export function changelogIn(table: Table): Changelog | undefined {
  const format = changeFormatOf(table);
  if (format) return format.changelog;
  return table.tombstones.some(({ kafka }) => (kafka.key ?? null) !== null) ? 'upsert' : undefined;
}

/** The field of the envelope that names the key's columns. */
const KEY_NAMES = ['kafka.value.pk-names', 'kafka.value.primary-key-columns', 'kafka.value.primary-keys'];

/** As the envelope names it, or as the messages' keys show it, or else an id that behaves as a key. */
export function primaryKeyIn(images: Images): string[] | undefined {
  const rows = spread(images.length, SAMPLE).filter(
    (row) => !images.isRetraction(row) && !images.faults.has(row),
  );
  const own = images.fields.filter((field) => !field.startsWith('kafka.'));
  const areOwn = (names: Value | undefined): names is string[] =>
    Array.isArray(names) && names.length > 0 && names.every((name) => own.includes(name as string));
  if (rows.length === 0) return undefined;
  const named = KEY_NAMES.map((field) => images.reader(field)?.(rows[0]!)).find(areOwn);
  if (named) return named;

  const keyOf = images.reader('kafka.key');
  if (!keyOf || keyOf(rows[0]!) === null) return idIn(images, own);
  const parts = Object.keys(keyFields(keyOf(rows[0]!)) ?? {});
  if (areOwn(parts)) return parts;
  const twin = own.find((field) => {
    const read = images.reader(field)!;
    return rows.every((row) => asText(read(row)) === asText(keyOf(row)));
  });
  if (twin !== undefined) return [twin];
  // A key that was decoded as a record has a field for each of its parts.
  const inKey = images.fields.filter((field) => field.startsWith('kafka.key.'));
  if (isRow(keyOf(rows[0]!)) && inKey.length > 0) return inKey;
  return images.fields.includes('kafka.key') ? ['kafka.key'] : idIn(images, own);
}

/** The first id that no update changes, and that no two rows of the table share at any time. */
function idIn(images: Images, fields: readonly string[]): string[] | undefined {
  const ids = fields.filter((field) => /\b(?:id|key|pk|uuid)$/.test(wordsOf(field)));
  const id = ids
    .toSorted((a, b) => Number(b.length <= 4) - Number(a.length <= 4))
    .find((field) => {
      const read = images.reader(field)!;
      const present = new Set<string>();
      return images.kinds.every((kind, row) => {
        if (images.faults.has(row)) return true;
        const value = asText(read(row));
        const isTaken = kind === Kind.Insert && present.has(value);
        const hasMoved = kind === Kind.Before && value !== asText(read(row + 1));
        if (images.isRetraction(row)) present.delete(value);
        else present.add(value);
        return read(row) !== null && !isTaken && !hasMoved;
      });
    });
  return id === undefined ? undefined : [id];
}

/** Of a dump of several tables' topics, those of the busiest table. Topics whose rows have the same fields are one table's. */
export function topicsIn(images: Images): string[] | undefined {
  const topicOf = images.reader('kafka.topic');
  if (!topicOf) return undefined;
  const rows = [...images.kinds.keys()].filter((row) => !images.isRetraction(row) && !images.faults.has(row));
  const topics = [...groupBy(rows, (row) => asText(topicOf(row)))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const fieldsOf = (own: number[]): string =>
    [...new Set(spread(own.length, SAMPLE).flatMap((at) => Object.keys(images.row(own[at]!))))].sort().join();
  const busiest = topics[0] && fieldsOf(topics[0][1]);
  const alike = topics.filter(([, own]) => fieldsOf(own) === busiest);
  return alike.length < topics.length ? alike.map(([topic]) => topic) : undefined;
}

/** By format, the fields that say when a change was made and when it was captured. */
const TIMES: Record<Changelog, readonly [made: string, captured: string]> = {
  debezium: ['source.ts_ms', 'ts_ms'],
  upsert: ['__source_ts_ms', '__ts_ms'],
  canal: ['es', 'ts'],
  maxwell: ['ts', 'ts'],
  ogg: ['op_ts', 'current_ts'],
};

/** When each change was captured, in milliseconds, if every message says so. */
export function captureTimeOf(images: Images, { changelog }: SourceSettings): NamedField | undefined {
  const name = TIMES[changelog!][1];
  // A column of the table may have the name of the envelope's field.
  const read = images.reader(changelog === 'upsert' ? name : 'kafka.value.ingestion-timestamp');
  const isTimed = (row: number): boolean =>
    typeof read!(row) === 'number' || images.faults.has(row) || images.isPartial(row);
  return read && images.kinds.every((_, row) => isTimed(row))
    ? { setting: 'arrivalTime', name, read }
    : undefined;
}

/** A change happens when its message says, and not at a time in its row, which a delete only repeats. */
export function timesIn(table: Table, changelog: Changelog): { eventTime?: string; arrivalTime?: string } {
  const has = (field: string): boolean =>
    [field, `payload.${field}`].some((name) => (table.reader(name)?.(0) ?? null) !== null);
  const [made, captured] = TIMES[changelog];
  return { eventTime: [made, captured].find(has), arrivalTime: [...KAFKA_ARRIVALS, captured].find(has) };
}
