// A graph that was detached from a script still has that script, which knows more of its tables than the nodes do.

import { identity, type Value } from '../../base/values';
import type { FormerTable } from '../../codegen/sql/script-writer';
import type { Options } from '../../codegen/sql/settings';
import { masked } from '../../graph/secrets';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import { isBesideSql } from '../../sql/document';
import type { Option } from '../../sql/parse/syntax';
import { HONOURED } from '../../sql/plan/settings';
import { planScript } from '../../sql/read';

export interface Former {
  /** By the id of a source or a sink. */
  tables: ReadonlyMap<string, FormerTable>;
  /** The SETs that no node or run setting stands for. */
  settings: Options;
}

/** Those of a node's settings that no option of its table says. */
const BESIDE_OPTIONS = [
  'label',
  'columns',
  'eventTime',
  'madeUp',
  'parallelism',
  'timeZone',
  'ttl',
  'compared',
  'notNull',
];

function saidByOptions(node: PipelineNode): string {
  const own = Object.entries(node).filter(
    ([name, value]) => value !== undefined && !isBesideSql(node, name) && !BESIDE_OPTIONS.includes(name),
  );
  return identity(Object.fromEntries(own) as Value);
}

const valuesOf = (options: readonly Option[]): Options =>
  Object.fromEntries(options.map(({ key, value }) => [key, value.text]));

export function formerOf({ formerScript, nodes }: Pipeline): Former | undefined {
  const { plan } = formerScript === undefined ? {} : planScript(masked(formerScript));
  if (!plan) return undefined;
  const tables = plan.drawing.nodes.flatMap((planned): [string, FormerTable][] => {
    const [options, node] = [plan.options.get(planned.id), nodes.find(({ id }) => id === planned.id)];
    if (!options || node?.type !== planned.type) return [];
    return [
      [node.id, { options: valuesOf(options), isEdited: saidByOptions(node) !== saidByOptions(planned) }],
    ];
  });
  return {
    tables: new Map(tables),
    settings: valuesOf(plan.settings.filter(({ key }) => !HONOURED.includes(key))),
  };
}
