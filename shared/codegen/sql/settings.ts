import { BadInput } from '../../base/problem';
import { sqlText } from '../../expression/sql/words';
import type { GraphNode } from '../../schema/graph';

/** Options of a table, or settings of a job. One that is undefined is left out. */
export type Options = Record<string, string | undefined>;

export function optionLines(options: Options): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    value === undefined ? [] : `${sqlText(key)} = ${sqlText(value)}`,
  );
}

/** The SETs of a script. Each holds for all of its nodes. */
export class JobSettings {
  readonly values: Options = {};
  private readonly requiredBy = new Map<string, GraphNode>();

  /** One that a node cannot do without. `what` names it, for when another node needs another value. */
  require(node: GraphNode, key: string, value: string | undefined, what: string): void {
    const other = this.requiredBy.get(key);
    if (other && this.values[key] !== value)
      throw new BadInput({
        node: node.id,
        message: `A script has one ${what} for the whole job, and ${other.name} needs another than this node. Give them the same.`,
      });
    this.requiredBy.set(key, node);
    this.values[key] = value;
  }

  /** One that holds unless it has a value already, or a node requires another. */
  prefer(key: string, value: string | undefined): void {
    if (!(key in this.values)) this.values[key] = value;
  }
}
