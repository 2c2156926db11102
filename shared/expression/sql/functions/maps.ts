import type { Row, Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { JobFailure } from '../failure';
import { entriesOf, mapFrom } from '../maps';
import { arrayOf, mapOf } from '../types';
import { combining, elementOf } from './arrays';
import { prepared, strict, type Definition } from './define';

type Maybe = FieldType | undefined;

const keyOf = ({ type }: Expression): Maybe => (type?.kind === 'MAP' ? type.key : undefined);
const valueOf = ({ type }: Expression): Maybe => (type?.kind === 'MAP' ? type.value : undefined);

const entryType = (map: Expression): Maybe =>
  arrayOf({
    kind: 'ROW',
    fields: [
      { name: 'key', type: keyOf(map) },
      { name: 'value', type: valueOf(map) },
    ],
  });

function zipped(keys: Value[], values: Value[]): Value {
  if (keys.length !== values.length) throw new JobFailure('MAP_FROM_ARRAYS needs as many values as keys.');
  return mapFrom(keys.map((key, at) => [key, values[at]!]));
}

export const MAPS: readonly Definition[] = [
  prepared(
    'MAP_KEYS(map)',
    'Its keys, as an ARRAY.',
    'map',
    (map) => arrayOf(keyOf(map)),
    (_, [map]) =>
      (value: Row) =>
        entriesOf(value, keyOf(map!)).map(([key]) => key),
  ),
  strict(
    'MAP_VALUES(map)',
    'Its values, as an ARRAY.',
    'map',
    (map) => arrayOf(valueOf(map)),
    (value: Row) => Object.values(value),
  ),
  prepared(
    'MAP_ENTRIES(map)',
    'An ARRAY of ROWs, each with a key and a value.',
    'map',
    entryType,
    (_, [map]) =>
      (entries: Row) =>
        entriesOf(entries, keyOf(map!)).map(([key, value]) => ({ key, value })),
  ),
  strict(
    'MAP_FROM_ARRAYS(keys, values)',
    'A MAP of each key to the value at its place.',
    'array array',
    (keys, values) => mapOf(elementOf(keys), elementOf(values)),
    zipped,
  ),
  combining(
    'MAP_UNION(a, b, …)',
    'The entries of all. For a key in several, the last wins.',
    'map map*',
    (...maps: Row[]) => mapFrom(maps.flatMap((map) => Object.entries(map))),
  ),
];
