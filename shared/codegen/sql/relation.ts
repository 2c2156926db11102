import { BadInput } from '../../base/problem';
import { quote } from '../../base/words';
import { sqlName } from '../../expression/sql/words';
import type { FieldType } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';
import type { WindowShape } from '../../schema/window-shape';
import { Binds, cast, listOf, NULL, operand, sql, type Term } from './text';

/** A record, or one side of a pair, whose fields lie in flat columns. */
export interface Struct {
  fields: ReadonlyMap<string, Part>;
  /** For a side that an outer join may lack: a value that is NULL just then. */
  witness?: Term;
  /** Whether it is what a dump has around a message, which no sink gets. */
  isEnvelope?: boolean;
}

export type Part = Term | Struct;

export interface SortTerm {
  term: Term;
  /** What follows it, such as ` DESC`. */
  way: string;
}

/** What a stream's records have, as terms. Only `record` reaches a sink. */
export interface Shape {
  record: Struct;
  time?: Term;
  /** Why SQL cannot go by `time`, as a sentence. */
  whyUntimed?: string;
  key?: readonly Term[];
  /** The window that a record is of. `assigned` is set while its rows are not yet aggregated. */
  window?: { start: Term; end: Term; assigned?: WindowShape };
  /** A view has no order, so a sort waits for the INSERT. */
  order?: { node: GraphNode; by: readonly SortTerm[] };
}

/** A stream as the script has it: a table or a view, and where its records lie in that. */
export interface Relation extends Shape {
  /** As SQL writes it. */
  from: string;
  /** The names of its columns. */
  names: ReadonlySet<string>;
}

/** The type that is guessed for a field with no value. It is told from any other STRING by its identity. */
export const UNKNOWN: FieldType = { kind: 'STRING' };

/** A field that no row has. */
export const MISSING: Term = { ...NULL };

export const isStruct = (part: Part): part is Struct => 'fields' in part;

export function structOf(fields: Iterable<readonly [string, Part]>): Struct {
  return { fields: new Map(fields) };
}

/** The fields that a keyed node's results begin with. */
export function keyFields({ key: names = [] }: GraphNode, key: readonly Term[]): [string, Term][] {
  return names.map((name, at) => [name, key[at]!]);
}

/** With some fields added or replaced. */
export function extended(shape: Shape, added: Iterable<readonly [string, Part]>): Shape {
  return { ...shape, record: structOf([...shape.record.fields, ...added]) };
}

export function withoutEnvelopes(struct: Struct): Struct {
  const kept = [...struct.fields].flatMap(([name, part]): [string, Part][] =>
    !isStruct(part) ? [[name, part]] : part.isEnvelope ? [] : [[name, withoutEnvelopes(part)]],
  );
  return { ...struct, fields: new Map(kept) };
}

function fieldsOf(part: Part): ReadonlyMap<string, Part> {
  if (isStruct(part)) return part.fields;
  const members = part.type.kind === 'ROW' ? part.type.fields : [];
  return new Map(
    members.map(({ name, type }) => [name, { sql: sql`${part.sql}.${sqlName(name)}`, type: type! }]),
  );
}

function find(part: Part, path: string): Part | undefined {
  const fields = fieldsOf(part);
  if (fields.has(path)) return fields.get(path);
  for (const [name, inner] of fields) {
    const found = path.startsWith(`${name}.`) && find(inner, path.slice(name.length + 1));
    if (found) return found;
  }
  return undefined;
}

/** As a node reads a field: by its name, then as a path, then as a header in another letter case. */
export function partAt(record: Struct, path: string): Part {
  const header = (): Part | undefined =>
    [...record.fields].find(([name]) => name.toLowerCase() === path.toLowerCase())?.[1];
  return find(record, path) ?? header() ?? MISSING;
}

export function typeOf(part: Part): FieldType {
  if (!isStruct(part)) return part.type.kind === 'NULL' ? UNKNOWN : part.type;
  return { kind: 'ROW', fields: Array.from(part.fields, ([name, inner]) => ({ name, type: typeOf(inner) })) };
}

/** As a value with a type, and no time attribute. */
export function plain(part: Part): Term {
  const term = valueOf(part);
  return term.attribute || term.type.kind === 'NULL' ? cast(term, typeOf(term)) : term;
}

/** One value for it. Only a CAST or a sink's column gives a ROW its names. */
export function valueOf(part: Part, isNamed = true): Term {
  if (!isStruct(part)) return part;
  const own = withoutEnvelopes(part);
  const type = typeOf(own);
  const inner = Array.from(own.fields.values(), (each) => plain(valueOf(each, false)));
  const row = sql`ROW(${listOf(inner)})`;
  const { witness } = part;
  const term = {
    sql: witness ? sql`CASE WHEN ${operand(witness, Binds.Sum)} IS NOT NULL THEN ${row} END` : row,
    type,
  };
  return isNamed ? cast(term, type) : term;
}

/** A field to compute with. What SQL does with one depends on its type, so that must be known. */
export function operandAt(record: Struct, path: string): Part {
  const part = partAt(record, path);
  if (part !== MISSING && (isStruct(part) || part.type !== UNKNOWN)) return part;
  throw new BadInput({
    message: `None of your rows has a value for ${quote(path)} here, so its type is unknown, and SQL needs one. Export with rows that have it, or declare the source's columns.`,
  });
}

export const termAt = (record: Struct, path: string): Term => valueOf(partAt(record, path));

/** With each term replaced. `path` is that of a field, and otherwise a name for what the record does not show. */
export function mapped(
  shape: Shape,
  change: (term: Term, path: readonly string[], isField: boolean) => Term,
): Shape {
  const changed = new Map<Term, Term>();
  const hidden = (term: Term, ...path: string[]): Term =>
    changed.get(term) ?? changed.set(term, change(term, path, false)).get(term)!;
  function inStruct({ fields, witness, isEnvelope }: Struct, path: readonly string[]): Struct {
    const own = structOf(
      Array.from(fields, ([name, part]): [string, Part] => {
        if (isStruct(part)) return [name, inStruct(part, [...path, name])];
        const term = change(part, [...path, name], true);
        if (!changed.has(part)) changed.set(part, term);
        return [name, term];
      }),
    );
    return { ...own, isEnvelope, witness: witness && hidden(witness, ...path, witness.name ?? 'found') };
  }
  const { record, time, whyUntimed, key, window, order } = shape;
  return {
    record: inStruct(record, []),
    time: time && hidden(time, !time.name || time.name === 'window_time' ? 'event_time' : time.name),
    whyUntimed,
    key: key?.map((term) => hidden(term, term.name ?? 'group_key')),
    window: window && {
      ...window,
      start: hidden(window.start, 'window_start'),
      end: hidden(window.end, 'window_end'),
    },
    order: order && {
      ...order,
      by: order.by.map(({ term, way }) => ({ term: hidden(term, term.name ?? 'sort_key'), way })),
    },
  };
}
