import { DAY } from '../../base/duration';
import { asText, type Row, type Value } from '../../base/values';
import type { Zone } from '../../base/zone';
import type { FieldType } from '../../schema/field-type';
import { pad, timestampText, wallReader } from './calendar';
import { decimalOf, decimalText, rescale } from './decimal';
import { joinWithin } from './failure';
import { entriesOf } from './maps';
import { doubleText } from './numbers';

type Writer = (value: Value) => string;

const joined = (texts: string[]): string => joinWithin(texts, ', ');
const signOf = (value: Value): string => ((value as number) < 0 ? '-' : '+');

/** Writes a value that is not null as Flink's CAST to STRING does. */
export function textWriter(type: FieldType | undefined, zone: Zone): Writer {
  const inner = (innerType: FieldType | undefined): Writer => {
    const write = textWriter(innerType, zone);
    return (value) => (value === null ? 'NULL' : write(value));
  };
  switch (type?.kind) {
    case 'BOOLEAN':
      return (value) => (value ? 'TRUE' : 'FALSE');
    case 'FLOAT':
    case 'DOUBLE':
      return doubleText;
    case 'DECIMAL':
      return (value) => decimalText(rescale(decimalOf(value), type.scale));
    case 'TIME':
      return (value) => (value as string).slice(0, 8);
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ': {
      const wall = wallReader(type, zone);
      return (value) => timestampText(wall(value), type.precision);
    }
    case 'INTERVAL':
      return (value) => {
        const length = Math.abs(value as number);
        return `${signOf(value)}${Math.floor(length / DAY)} ${timestampText(length % DAY, 3).slice(11)}`;
      };
    case 'INTERVAL_MONTHS':
      return (value) => {
        const months = Math.abs(value as number);
        return `${signOf(value)}${Math.floor(months / 12)}-${pad(months % 12)}`;
      };
    case 'ARRAY': {
      const element = inner(type.element);
      return (value) => `[${joined((value as Value[]).map(element))}]`;
    }
    case 'MAP': {
      const [key, item] = [inner(type.key), inner(type.value)];
      const entry = (pair: [Value, Value]): string => `${key(pair[0])}=${item(pair[1])}`;
      return (value) => `{${joined(entriesOf(value as Row, type.key).map(entry))}}`;
    }
    case 'ROW': {
      const fields = type.fields.map((field) => [field.name, inner(field.type)] as const);
      return (value) => `(${joined(fields.map(([name, write]) => write((value as Row)[name] ?? null)))})`;
    }
    default:
      return asText;
  }
}
