import { BadInput } from '../../base/problem';
import { quote } from '../../base/words';
import { commonType, typeText } from '../../expression/sql/types';
import type { GraphNode } from '../../schema/graph';
import { isStruct, structOf, typeOf, valueOf, type Part, type Shape, type Struct } from './relation';
import { NULL, type Term } from './text';

/** Several inputs as one, with the fields of all. Each term stands for one of each input, which `of` gives. */
export function merged(
  node: GraphNode,
  inputs: readonly Shape[],
  isNamed = true,
): { shape: Shape; of: (term: Term, input: number) => Term } {
  const branches = new Map<Term, Term[]>();
  function united(name: string, terms: Term[]): Term {
    const types = terms.map(({ type }) => type);
    const type = commonType(types);
    if (!type)
      throw new BadInput({
        node: node.id,
        message: `In SQL a column has one type, but its inputs give ${quote(name)} as ${[...new Set(types.map(typeText))].join(' and ')}. Rename one with a map.`,
      });
    const attributes = terms.map(({ attribute }) => attribute);
    const attribute = attributes.includes(undefined)
      ? undefined
      : attributes.includes('padded')
        ? 'padded'
        : 'plain';
    const term: Term = { sql: '', type: typeOf({ sql: '', type }), name, attribute };
    branches.set(term, terms);
    return term;
  }
  function fieldsOfAll(structs: readonly Struct[]): Struct {
    const names = new Set(structs.flatMap(({ fields }) => [...fields.keys()]));
    return structOf(
      Array.from(names, (name): [string, Part] => {
        const parts = structs.map(({ fields }) => fields.get(name) ?? NULL);
        const isEnvelope = parts.every((part) => part === NULL || (isStruct(part) && part.isEnvelope));
        if (isEnvelope && parts.some(isStruct))
          return [
            name,
            { ...fieldsOfAll(parts.map((part) => (isStruct(part) ? part : structOf([])))), isEnvelope },
          ];
        return [
          name,
          united(
            name,
            parts.map((part) => valueOf(part, isNamed)),
          ),
        ];
      }),
    );
  }
  const record = fieldsOfAll(inputs.map((input) => input.record));
  const times = inputs.flatMap(({ time }) => time ?? []);
  const isTimed =
    times.length === inputs.length && times.every(({ type }) => type.kind === times[0]!.type.kind);
  const field = [...branches].find(([, terms]) => terms.every((term, at) => term === times[at]))?.[0];
  const whyUntimed =
    isTimed || times.length < inputs.length
      ? inputs.find(({ time }) => !time?.attribute)?.whyUntimed
      : `The inputs of ${node.name} have times of different types, with and without a time zone.`;
  return {
    shape: { record, time: isTimed ? (field ?? united('event_time', times)) : undefined, whyUntimed },
    of: (term, input) => branches.get(term)![input]!,
  };
}
