import { isRow, type Value } from '../base/values';

/**
 * What a schema says that its whole numbers stand for, by dotted path: Avro's logical type, such as `timestamp-micros`,
 * or `PLAIN`. The items of a list have the list's path, and the values of a map lie under `*`.
 */
export type NumberTypes = ReadonlyMap<string, string>;

export const PLAIN = 'plain';
/** For a field that is of one type in some rows, and of another in others. */
export const MIXED = 'mixed';

/** Whether decoding leaves such a number as it is. */
export const isAsStored = (type: string): boolean => type === PLAIN || type === 'timestamp-millis';

/** Adds the types of one more schema, or of one more branch of a union. */
export function addNumberTypes(
  known: Map<string, string>,
  more: Iterable<readonly [path: string, type: string]>,
): Map<string, string> {
  for (const [path, type] of more) {
    const old = known.get(path) ?? type;
    known.set(path, old === type ? type : isAsStored(old) && isAsStored(type) ? PLAIN : MIXED);
  }
  return known;
}

/** Those within a field, by their paths from there. `prefix` ends in a dot, or is empty. */
export function numberTypesUnder(types: NumberTypes, prefix: string): [path: string, type: string][] {
  return [...types].flatMap(([path, type]) =>
    path.startsWith(prefix) ? [[path.slice(prefix.length), type]] : [],
  );
}

/** A capture gives them with the first message of each schema. */
export function capturedNumberTypes(types: Value | undefined): [path: string, type: string][] {
  return Object.entries(isRow(types) ? types : {}).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
}

/** Whether a field of this type was decoded to epoch milliseconds. */
export const isInstantType = (type: string): boolean => type.startsWith('timestamp-');
