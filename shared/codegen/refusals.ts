// What one export cannot write, and the other can.

import { BadInput, type SettingPath } from '../base/problem';
import type { GraphNode } from '../schema/graph';

type Node = Pick<GraphNode, 'id'>;

/** `what` starts a sentence. */
export function onlyInJava({ id }: Node, what: string, setting?: SettingPath): BadInput {
  return new BadInput({
    node: id,
    setting,
    exportsAs: 'java',
    message: `${what} cannot be said in Flink SQL.`,
  });
}

/** `why` is a whole sentence. */
export function onlyInSql({ id }: Node, why: string, setting?: SettingPath): BadInput {
  return new BadInput({ node: id, setting, exportsAs: 'sql', message: why });
}

/** The Java of a node that is an operator of Flink SQL alone. `clause` is what SQL calls it. */
export function sqlOperator(clause: string): (job: unknown, node: Node) => never {
  return (_job, node) => {
    throw onlyInSql(node, `This is Flink SQL's ${clause}, for which the DataStream API has no operator.`);
  };
}
