import { isRow, type Value } from '../base/values';
import { call, IMPORTED, indent, javaFile, literal, Names } from './java';

/** `Void` has held only null so far. `Json` may hold anything. */
export type Scalar = 'Long' | 'Double' | 'String' | 'Boolean' | 'Json' | 'Void';

/** What a field holds: a scalar, an object with fields of its own, or a record that is declared already. */
export type Type = Scalar | Fields | RecordType;
export type Fields = ReadonlyMap<string, Type>;

export interface Component {
  /** As the data names it. Absent for one that carries a key, and is not written. */
  field?: string;
  name: string;
  type: Scalar | RecordType;
}

export interface RecordType {
  name: string;
  components: Component[];
  /** Whether it has an event time. */
  timed: boolean;
  /** Whether it is ever made from JSON. */
  parsed: boolean;
  /** Whether its fields come from a file's header, and so match in any letter case. */
  headers?: boolean;
  /** More members, as Java. */
  members: string[];
}

/** Past this, an object is more likely a map than a record. */
const MOST_NESTED_FIELDS = 100;

export const isRecord = (type: Type): type is RecordType => typeof type === 'object' && 'components' in type;

export function fieldsOf(type: Fields | RecordType): Fields {
  return isRecord(type)
    ? new Map(type.components.flatMap(({ field, type: own }) => (field === undefined ? [] : [[field, own]])))
    : type;
}

export function typeOfValue(value: Value): Type {
  if (value === null) return 'Void';
  if (isRow(value)) return new Map(Object.entries(value).map(([field, own]) => [field, typeOfValue(own)]));
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'Long' : 'Double';
  return typeof value === 'string' ? 'String' : typeof value === 'boolean' ? 'Boolean' : 'Json';
}

/** The narrowest type that holds both. */
export function unite(a: Type, b: Type): Type {
  if (a === b || b === 'Void') return a;
  if (a === 'Void') return b;
  if (typeof a === 'string' || typeof b === 'string')
    return [a, b].every((each) => each === 'Long' || each === 'Double') ? 'Double' : 'Json';
  const fields = new Map(fieldsOf(a));
  for (const [field, type] of fieldsOf(b)) fields.set(field, unite(fields.get(field) ?? 'Void', type));
  return fields;
}

export function javaType(type: Scalar | RecordType): string {
  return isRecord(type) ? type.name : type === 'Void' ? 'Json' : type;
}

/** A type that holds the same values, and needs no record of its own. */
export const loose = (type: Type): Scalar => (typeof type === 'string' ? type : 'Json');

/** Converts any value to a scalar. */
export const cast = (type: Scalar, code: string): string => `as${javaType(type)}(${code})`;

/** The Java records of a job. */
export class RecordTypes {
  readonly all: RecordType[] = [];
  private readonly names = new Names(IMPORTED);

  /** `hidden` are more components, which are not written. */
  declare(
    stem: string,
    suffix: string,
    fields: Fields,
    { timed = true, parsed = false, hidden = [] as Scalar[] } = {},
  ): RecordType {
    const names = new Names(['eventTime', 'toJson', 'from', 'parse', 'json']);
    const name = this.names.type(stem, suffix);
    const components = [...fields].map(([field, type]): Component => {
      const inner = typeof type === 'string' || (isRecord(type) && !parsed) ? undefined : fieldsOf(type);
      const nested =
        inner &&
        (inner.size === 0 || inner.size > MOST_NESTED_FIELDS
          ? 'Json'
          : this.declare(`${stem} ${field}`, '', inner, { timed: false, parsed }));
      return { field, name: names.variable(field), type: nested ?? (type as Scalar | RecordType) };
    });
    const record = {
      name,
      components: [...components, ...hidden.map((type) => ({ name: names.variable('carried key'), type }))],
      timed,
      parsed,
      members: [],
    };
    this.all.push(record);
    return record;
  }
}

/** It names the class, since an accessor could hide a static import. */
function readerOf({ field, type }: Component): string {
  const value = `json.get(${literal(field!)})`;
  return isRecord(type) ? `${type.name}.from(Values.asObject(${value}))` : `Values.${cast(type, value)}`;
}

export function recordFile({ name, components, timed, parsed, members }: RecordType): string {
  const time = timed ? ['eventTime'] : [];
  const parameters = [
    ...components.map((each) => `${javaType(each.type)} ${each.name}`),
    ...time.map((each) => `long ${each}`),
  ];
  const written = components.flatMap(({ field, name: own }) =>
    field === undefined ? [] : `${literal(field)}, ${own}`,
  );
  const construct = `${timed ? '' : 'if (json == null) {\n  return null;\n}\n'}return ${call(`new ${name}`, parsed ? [...components.map(readerOf), ...time] : [])};`;
  const body = [
    ...members,
    ...(parsed
      ? [
          `public static ${name} from(JsonNode json${timed ? ', long eventTime' : ''}) {\n${indent(construct, 2)}\n}`,
        ]
      : []),
    `@Override\npublic ObjectNode toJson() {\n${indent(`return ${call('Json.object', written)};`, 2)}\n}`,
  ];
  return javaFile(
    'job.records',
    `${call(`public record ${name}`, parameters)}\n    implements ${timed ? 'Event' : 'Row'} {\n\n${indent(body.join('\n\n'), 2)}\n}`,
  );
}
