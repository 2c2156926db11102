import { identity } from '../../../base/values';
import type { Derivation } from '../../../explanation/explainer';
import { behaviourOf } from '../../../nodes/behaviours';
import type { GraphNode } from '../../../schema/graph';
import { comparable } from '../results';
import type { Held } from './lead';

/** The fields in which two records differ, among some or else among all that they have. */
export function differingFields(a: Held, b: Held, among?: readonly string[]): string[] {
  const names = among ?? [a, b].flatMap(({ run, record }) => Object.keys(run.records.row(record)));
  const value = ({ run, record }: Held, field: string): string =>
    identity(comparable(run.records.reader(field)(record)));
  return [...new Set(names)].filter((field) => value(a, field) !== value(b, field));
}

/** How a node computes each of some fields. */
export function derivationsOf(node: GraphNode, fields: readonly string[]): (Derivation | undefined)[] {
  return fields.map((field) => behaviourOf(node).explainer.derivation?.(node, field));
}
