import { aggregateFields } from '../../codegen/sql/aggregates';
import { keyFields, structOf } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { lines, listOf, sql } from '../../codegen/sql/text';
import { needsTtlHint, noTimeAfter, withTtlHint } from '../../codegen/sql/time';
import type { GroupByNode } from './type';

export function writeGroupBy(script: ScriptWriter, node: GroupByNode): void {
  const input = script.inputsOf(node)[0]!;
  const { key = [] } = input;
  const record = structOf([...keyFields(node, key), ...aggregateFields(script, node, input, 'window')]);
  script.view(node, { record, ...noTimeAfter(node) }, (select) =>
    lines(
      withTtlHint(script, select(), [['t', node.settings.ttl]]),
      () => `FROM ${input.from}${needsTtlHint(script, node.settings.ttl) ? ' AS t' : ''}`,
      key.length > 0 && sql`GROUP BY ${listOf(key)}`,
    ),
  );
}
