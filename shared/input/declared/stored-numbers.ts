import { DAY, SECOND } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { isRow, type Value } from '../../base/values';
import { integerValue } from '../../expression/sql/decimal';
import { bitsOf } from '../../expression/sql/numbers';
import { typeText } from '../../expression/sql/types';
import { isTimestamp, type FieldType } from '../../schema/field-type';
import type { FileFacts, InputNote } from '../events';
import { isAsStored, MIXED, PLAIN } from '../number-types';

// A schema's times are decoded as times. Where a table declares one a number, Flink gives the number that is stored.

type Restore = (value: Value) => Value;

const PER_MILLI: Readonly<Record<string, bigint>> = { millis: 1n, micros: 1000n, nanos: 1_000_000n };

const unitOf = (stored: string): string => stored.slice(stored.lastIndexOf('-') + 1);
const isNumeric = (type: FieldType): boolean =>
  bitsOf(type) !== undefined || ['FLOAT', 'DOUBLE', 'DECIMAL'].includes(type.kind);

function millisOf(value: Value, stored: string): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : NaN;
  if (stored.startsWith('local-')) return Date.parse(`${value}Z`);
  if (!stored.startsWith('time-')) return /^-?\d+$/.test(value) ? Number(value) : NaN;
  const [, sign, hours, minutes, seconds] = /^(-?)(\d+):(\d\d):(\d\d\.\d{3})$/.exec(value) ?? [];
  return Math.round(
    (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * (sign ? -SECOND : SECOND),
  );
}

function numberRestorer(stored: string): Restore | undefined {
  if (stored === 'date') return (value) => (typeof value === 'string' ? Date.parse(value) / DAY : value);
  const per = PER_MILLI[unitOf(stored)];
  if (per === undefined || isAsStored(stored)) return undefined;
  return (value) => {
    const millis = millisOf(value, stored);
    return Number.isInteger(millis) ? integerValue(BigInt(millis) * per) : value;
  };
}

function partsOf(type: FieldType, path: string): [name: string, type: FieldType, path: string][] {
  if (type.kind === 'ARRAY') return [['', type.element, path]];
  if (type.kind === 'MAP') return [['*', type.value, `${path}.*`]];
  return type.kind === 'ROW' ? type.fields.map(({ name, type: own }) => [name, own!, `${path}.${name}`]) : [];
}

/** Gives a column's value with the stored number wherever it declares a time a number. Undefined if that changes none. */
export function restorerOf(type: FieldType, path: string, file: FileFacts): Restore | undefined {
  if (isNumeric(type)) {
    const stored = file.numberTypes.get(path) ?? PLAIN;
    if (stored !== MIXED && unitOf(stored) !== 'int96') return numberRestorer(stored);
    const why =
      stored === MIXED
        ? 'Its schemas give it several types, of which some are times'
        : 'It is an INT96 timestamp';
    const message = `Tidemark cannot read ${path} as ${typeText(type)}. ${why}, and Tidemark does not keep the numbers that are stored. That is a limit of Tidemark.`;
    throw new BadInput({ file: file.name, message });
  }
  const parts = new Map(partsOf(type, path).map(([name, ...part]) => [name, restorerOf(...part, file)]));
  if (![...parts.values()].some(Boolean)) return undefined;
  return (value) => {
    if (type.kind === 'ARRAY') return Array.isArray(value) ? (value as Value[]).map(parts.get('')!) : value;
    if (!isRow(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [
        name,
        parts.get(type.kind === 'MAP' ? '*' : name)?.(inner) ?? inner,
      ]),
    );
  };
}

/** Where a time that is stored finer than in milliseconds is not what Flink would make of it. */
export function fineTimeNotes(type: FieldType, path: string, file: FileFacts, isAvro: boolean): InputNote[] {
  const stored = file.numberTypes.get(path) ?? PLAIN;
  const unit = unitOf(stored);
  const inner = partsOf(type, path).flatMap(([, ...part]) => fineTimeNotes(...part, file, isAvro));
  if (unit !== 'micros' && unit !== 'nanos') return inner;
  const start = `${path} is stored in ${unit}econds`;
  if (isNumeric(type)) {
    const message = `${start}, and is that number here, but with zeros for any digits below a millisecond. Flink keeps those, and Tidemark cuts them off.`;
    return [{ code: 'cut-digits', severity: 'notice', message }];
  }
  if (!isAvro || !isTimestamp(type) || !('precision' in type) || type.precision > 3) return inner;
  const message = `${start}, and Tidemark reads the time that it stands for. Flink's Avro formats take the number of a ${typeText(type)} for milliseconds, and so get another time. Declare it BIGINT, and compute the time from that.`;
  return [{ code: 'stored-unit', severity: 'warning', message }];
}
