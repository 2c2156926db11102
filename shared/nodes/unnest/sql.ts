import { BadInput } from '../../base/problem';
import { count } from '../../base/words';
import { sqlPart } from '../../codegen/sql/expressions';
import { extended, valueOf } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { Column, freeName, lines, listOf, oneLine, sql } from '../../codegen/sql/text';
import { INT, typeText } from '../../expression/sql/types';
import { partTypes, type UnnestNode } from './type';

export function writeUnnest(script: ScriptWriter, node: UnnestNode): void {
  const { of, as, ordinal, keepEmpty } = node.settings;
  const input = script.inputsOf(node)[0]!;
  const list = valueOf(sqlPart(of, input.record, node.inputs[0]!.stream));
  const types = partTypes(list.type);
  if (types?.length !== as.length)
    throw new BadInput({
      node: node.id,
      setting: ['of'],
      message: `In these rows this is ${typeText(list.type)}, of which SQL's UNNEST does not give ${count(as.length, 'column')}. It gives one for each field of a ROW.`,
    });
  const names = new Set(input.names);
  const added = [...as, ...(ordinal === undefined ? [] : [ordinal])].map(
    (name, at) => [name, new Column(freeName(oneLine(name), names), types[at] ?? INT)] as const,
  );
  const call = sql`UNNEST(${list.sql})${ordinal === undefined ? '' : ' WITH ORDINALITY'} AS u (${listOf(added.map(([, column]) => column))})`;
  script.view(node, extended(input, added), (select) =>
    lines(
      select(),
      `FROM ${input.from}`,
      keepEmpty ? sql`LEFT JOIN ${call} ON TRUE` : sql`CROSS JOIN ${call}`,
    ),
  );
}
