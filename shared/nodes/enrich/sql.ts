import { onlyInJava } from '../../codegen/refusals';
import { timingOf, writeJoin, writeLookup } from '../../codegen/sql/joins';
import { writeRank } from '../../codegen/sql/ranks';
import type { Relation } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { reading } from '../../codegen/sql/text';
import { attributeOf, requireTtl } from '../../codegen/sql/time';
import type { GraphNode } from '../../schema/graph';
import type { JoinRules } from '../../schema/joins';
import { isUniqueBy } from '../../schema/stream';
import type { enrich } from './type';

type EnrichNode = GraphNode<typeof enrich.settings>;

/** A temporal join needs a table with a primary key. Of rows that only append, a view of each key's last one is that. */
function versionsOf(script: ScriptWriter, node: EnrichNode, right: Relation): Relation {
  const { stream } = node.inputs[1]!;
  if (isUniqueBy(stream, stream.key!)) return right;
  script.caveat(
    node,
    `SQL passes over a version that comes after a newer one of its key, which ${node.name} takes.`,
  );
  return writeRank(script, node, right, {
    order: [{ term: attributeOf(node, right), way: ' DESC' }],
    part: 'versions',
  });
}

export function writeTemporalJoin(script: ScriptWriter, node: EnrichNode): void {
  const { time, unmatched, where, ttl, dialect } = node.settings;
  const rules: JoinRules = { kind: unmatched === 'keep' ? 'left' : 'inner', where };
  if (dialect !== 'sql')
    script.caveat(node, `In SQL a NULL key matches nothing. At ${node.name} it matches a null.`);
  if (node.inputs[1]!.stream.isStatic) {
    if (time === 'event')
      script.caveat(
        node,
        `SQL looks a static table up at once, where ${node.name} waits for the watermark. A Lookup node does as SQL does.`,
      );
    return writeLookup(script, node, rules);
  }
  if (time === 'processing') throw onlyInJava(node, 'A join with the version that arrived last', ['time']);
  requireTtl(script, node, ttl);
  const [left, right] = script.inputsOf(node) as [Relation, Relation];
  const versions = versionsOf(script, node, right);
  const rowTime = reading(attributeOf(node, versions));
  writeJoin(script, node, [left, versions], {
    hinted: (select) => [select, rowTime],
    ...rules,
    asOf: attributeOf(node, left),
    timing: ([own]) => timingOf(own!),
  });
}
