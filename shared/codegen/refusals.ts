// What one export cannot write, and the other can.

import { BadInput, type SettingPath } from '../base/problem';
import type { GraphNode } from '../schema/graph';

type Node = Pick<GraphNode, 'id'>;

function pointing(exportsAs: 'java' | 'sql', { id }: Node, why: string, setting?: SettingPath): BadInput {
  const [name, format] = exportsAs === 'java' ? ['Java', 'flink'] : ['SQL', 'flink-sql'];
  const message = `${why} The ${name} export has it`;
  return new BadInput({
    node: id,
    setting,
    exportsAs,
    message: `${message}.`,
    inFile: `${message}: --to ${format}.`,
  });
}

/** `what` starts a sentence. */
export function onlyInJava(node: Node, what: string, setting?: SettingPath): BadInput {
  return pointing('java', node, `${what} cannot be said in Flink SQL.`, setting);
}

/** `why` is a whole sentence. */
export function onlyInSql(node: Node, why: string, setting?: SettingPath): BadInput {
  return pointing('sql', node, why, setting);
}

/** The Java of a node that is an operator of Flink SQL alone. `clause` is what SQL calls it. */
export function sqlOperator(clause: string): (job: unknown, node: Node) => never {
  return (_job, node) => {
    throw onlyInSql(node, `This is Flink SQL's ${clause}, for which the DataStream API has no operator.`);
  };
}
