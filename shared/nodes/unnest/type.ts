import { count, list, quote, shorten } from '../../base/words';
import type { FieldType } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';
import { defineNode, type Checks } from '../../schema/node-type';
import { fields, sqlExpression, text, toggle, type Parsed } from '../../schema/settings';
import { withFields } from '../../schema/stream';

const settings = {
  of: sqlExpression('Of', 'The array or map whose elements become records.'),
  as: fields(
    'As',
    "The new fields: one for an element, or one for each field of an element that is a row, or two for a map's key and value.",
  ),
  ordinal: text(
    'Position',
    "A new field for the element's place in its array, counted from 1.",
    'a name',
  ).optional('none'),
  keepEmpty: toggle('Keep empty', 'A record with no elements passes once, with nulls, as in a LEFT JOIN.').or(
    false,
  ),
};

export type UnnestNode = GraphNode<typeof settings>;

/** The types of the fields that one element gives; undefined for a type that has no elements. */
export function partTypes(type: FieldType): (FieldType | undefined)[] | undefined {
  if (type.kind === 'MAP') return [type.key, type.value];
  if (type.kind !== 'ARRAY') return undefined;
  return type.element.kind === 'ROW' ? type.element.fields.map((field) => field.type) : [type.element];
}

function checkType({ as, ordinal }: Parsed<typeof settings>, type: FieldType, check: Checks): void {
  const parts = partTypes(type);
  if (!parts) return check.refuse(`This must be an ARRAY or a MAP, and it is ${type.kind}.`, ['of']);
  if (parts.length !== as.length)
    check.refuse(`Each element gives ${count(parts.length, 'field')}, so this needs as many names.`, ['as']);
  if (type.kind === 'MAP' && ordinal !== undefined)
    check.refuse(
      "Flink numbers a map's entries in the order of a hash table, which Tidemark does not simulate. Leave the position out.",
      ['ordinal'],
    );
}

export const unnest = defineNode({
  name: 'unnest',
  title: 'Unnest',
  section: 'Transform',
  purpose:
    'Passes a record on once for each element of one of its arrays or maps, with that element added. Its event time and its key stay.',
  inputs: 'one',
  outputs: 'main',
  scales: true,
  passes: 'some',
  assigns: 'nothing',
  state: undefined,
  time: () => ({}),
  settings,
  starter: { of: 'ARRAY[1, 2]', as: ['item'] },
  setAside: {},
  timingSettings: [],
  summary: ({ of, as }) => `${shorten(of, 24)} as ${list(as, 'and', 3)}`,
  stream(own, [input], check) {
    const type = check.expression(input!, own.of, ['of'], 'sql');
    if (type) checkType(own, type, check);
    const parts = (type && partTypes(type)) ?? [];
    const position = own.ordinal === undefined ? [] : [own.ordinal];
    const twice = [...own.as, ...position].find((name, index, all) => all.indexOf(name) < index);
    if (twice !== undefined)
      check.refuse(`Two new fields are called ${quote(twice)}. Give one another name.`, ['as']);
    const added = [
      ...own.as.map((name, index) => ({ name, type: parts[index] })),
      ...position.map((name) => ({ name, type: { kind: 'INT' } as const })),
    ];
    return { ...withFields(input!, added), windowFields: undefined, uniqueKeys: [] };
  },
});
