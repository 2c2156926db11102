import { DAY, SECOND } from '../../base/duration';
import { BadInput } from '../../base/problem';
import type { Row, Value } from '../../base/values';
import { fieldsIn } from '../../expression/parse';
import { bitsOf } from '../../expression/sql/numbers';
import type { FieldType } from '../../schema/field-type';
import { asChangelog, madeUpKey } from '../changelog/made-up';
import type { Table } from '../events';
import { seeded } from '../generate';
import type { SourceSettings } from '../source-settings';
import { inlineTable } from '../table/inline-table';
import { declaredColumns, type DeclaredColumn } from './columns';
import type { Hint } from './settings';
import { DeclaredTable } from './table';

export const START = Date.UTC(2026, 0, 1, 12);

const FEW = 4;
/** Keeps a table of many or deeply nested columns quick. */
const MOST_VALUES = 2_000_000;

const iso = (time: number): string => new Date(time).toISOString();
const sql = (time: number): string => iso(time).replace('T', ' ').slice(0, -1);

type TimeForm = (time: number) => Value;

/** How a number or a text may hold a time. */
const TIME_FORMS: readonly TimeForm[] = [
  (time) => time,
  (time) => Math.floor(time / SECOND),
  (time) => time * 1000,
  (time) => sql(time).slice(0, -4),
  sql,
  iso,
  (time) => iso(time).slice(0, -1),
  (time) => iso(time).slice(0, -5),
  (time) => `${iso(time).slice(0, -5)}Z`,
];

/** All that one value is made from. */
interface Draw {
  row: number;
  /** A new number between 0 and 1 each time. */
  chance: () => number;
  time: number;
  timestamps: SourceSettings['timestamps'];
  hint?: Hint;
  /** Set for a column that the row time is computed from. */
  form?: TimeForm;
}

function numberFor(name: string, type: FieldType, { row, chance, hint }: Draw): number {
  const bits = bitsOf(type);
  const room =
    type.kind === 'DECIMAL' ? 10 ** (type.precision - type.scale) - 1 : 2 ** ((bits ?? 64) - 1) - 1;
  const least = hint?.min ?? Math.min(1, room);
  if (hint?.counts) return Math.min(room, least + row);
  // Ids have few values, so that keys repeat and joins match.
  const most = Math.min(room, Math.max(least, hint?.max ?? least + (/id$/i.test(name) ? 9 : 99)));
  const number = least + chance() * (most - least + (bits ? 1 : 0));
  return bits
    ? Math.floor(number)
    : Number(number.toFixed(type.kind === 'DECIMAL' ? Math.min(2, type.scale) : 2));
}

const isDigits = (text: string): boolean => /^\d{1,4}$/.test(text);

function valueFor(name: string, type: FieldType, draw: Draw): Value {
  const { chance, time, hint, form } = draw;
  const pick = (among: number): number => Math.floor(chance() * among);
  switch (type.kind) {
    case 'ROW':
      return Object.fromEntries(
        type.fields.map((field) => [field.name, valueFor(field.name, field.type!, draw)]),
      );
    case 'ARRAY':
      return Array.from({ length: type.element.kind === 'ARRAY' ? 1 : 1 + pick(2) }, () =>
        valueFor(name, type.element, draw),
      );
    case 'MAP':
      return { [`key-${1 + pick(FEW)}`]: valueFor(name, type.value, draw) };
    case 'BOOLEAN':
      return chance() < 0.5;
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ':
      return (
        (draw.timestamps === 'SQL' ? sql(time) : iso(time).slice(0, -1)) +
        (type.kind === 'TIMESTAMP' ? '' : 'Z')
      );
    case 'DATE':
      return iso(time).slice(0, 10);
    case 'TIME':
      return iso(time).slice(11, 19);
    case 'STRING':
      if (form) return form(time);
      return (
        hint?.among?.[pick(hint.among.length + Number(hint.among.length === 1))] ?? `${name}-${1 + pick(FEW)}`
      );
    default:
      if (form) return form(time);
      return hint?.among?.every(isDigits)
        ? hint.among[pick(hint.among.length)]!
        : numberFor(name, type, draw);
  }
}

/** The form in which the fields that a row time is computed from give the time that was meant, if any does. */
function timeFormFor(
  source: SourceSettings,
  start: number,
  rowWith: (form: TimeForm) => Row,
): TimeForm | undefined {
  return TIME_FORMS.find((form) => {
    const table = new DeclaredTable(
      inlineTable([rowWith(form)]),
      declaredColumns(source.columns!),
      source,
      undefined,
      () => start,
    );
    try {
      const time = table.reader(source.eventTime!)!(0);
      return typeof time === 'number' && Math.abs(time - start) < DAY;
    } catch (error) {
      if (error instanceof BadInput) return false;
      throw error;
    }
  });
}

function sizeOf(type: FieldType): number {
  if (type.kind === 'ROW') return type.fields.reduce((sum, field) => sum + sizeOf(field.type!), 0);
  return type.kind === 'ARRAY' ? 2 * sizeOf(type.element) : type.kind === 'MAP' ? sizeOf(type.value) : 1;
}

function firstOfEachKey(messages: readonly Row[], source: SourceSettings): Row[] {
  const seen = new Set<string>();
  return messages.filter((message) => seen.size < seen.add(madeUpKey(message, source)).size);
}

/** Seeded messages of a table's declared types, each in a Kafka envelope. */
export function madeUpTable(source: SourceSettings): Table {
  const { columns: written, madeUp, timestamps, eventTime } = source;
  if (!written) throw new BadInput({ setting: ['madeUp'], message: 'Made-up rows need declared columns.' });
  const { seed, rows, duration, disorder, partitions, hints, start = START } = madeUp!;
  const columns = declaredColumns(written);
  const stored = columns.filter(({ computed, metadata }) => !computed && metadata === undefined);
  if (rows * stored.reduce((sum, { type }) => sum + sizeOf(type), 0) > MOST_VALUES)
    throw new BadInput({
      setting: ['madeUp'],
      message: 'This table has too many fields for made-up rows. Give it a file.',
    });
  const rowTime = columns.find(({ name }) => name === eventTime)?.computed;
  const timed = rowTime ? fieldsIn(rowTime).flatMap((path) => [path, path.split('.')[0]]) : [];
  const keyed = columns.filter(({ metadata }) => metadata?.startsWith('key'));
  const random = seeded(seed);

  function message(row: number, form: TimeForm | undefined): Row {
    const arrival = start + Math.floor((row * duration) / rows);
    const time = arrival - Math.floor(random(0, row) * disorder);
    const value = ({ name, type }: DeclaredColumn): [string, Value] => {
      // A column has the same values in every table, so that joins on it find pairs.
      let stream = Array.from(name, (letter) => letter.codePointAt(0)!).reduce(
        (hash, code) => (hash * 31 + code) | 0,
        1,
      );
      const hint = hints.find(({ column }) => column === name);
      const draw = {
        row,
        chance: () => random(stream++, row),
        time,
        timestamps,
        hint,
        form: timed.includes(name) ? form : undefined,
      };
      return [name, valueFor(name, type, draw)];
    };
    const parts = keyed.map((column): [string, Value] => [
      column.metadata!.slice('key.'.length),
      value(column)[1],
    ]);
    const key = parts[0]?.[0] === '' ? parts[0][1] : JSON.stringify(Object.fromEntries(parts));
    const kafka = {
      timestamp: arrival,
      partition: row % partitions,
      offset: Math.floor(row / partitions),
      topic: source.table ?? 'topic',
      key,
    };
    return { ...Object.fromEntries(stored.map(value)), kafka };
  }

  const form = timed.length > 0 ? timeFormFor(source, start, (each) => message(0, each)) : undefined;
  if (timed.length > 0 && !form) {
    const cause = `Tidemark cannot make up rows for which ${eventTime} is a time. Give the table a file of its real rows.`;
    throw new BadInput({ setting: ['madeUp'], message: cause });
  }
  const messages = Array.from({ length: rows }, (_, row) => message(row, form));
  if (source.changelog) return inlineTable(asChangelog(messages, source, (row) => random(1, row)));
  return inlineTable(source.static ? firstOfEachKey(messages, source) : messages);
}
