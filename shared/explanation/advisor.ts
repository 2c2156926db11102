import { formatDuration, SECOND } from '../base/duration';
import type { SettingPath } from '../base/problem';
import type { Value } from '../base/values';
import { count } from '../base/words';
import { ROUND_DURATIONS } from '../input/profile';
import { withSettings } from '../schema/edits';
import type { GraphNode } from '../schema/graph';
import type { Settings } from '../schema/settings';
import type { Run } from '../trace/reader/run';
import type { Finding } from './finding';
import type { Candidate, Remedy } from './remedy';

/** What a node type that keeps state knows about its own mistakes, and their cures. */
export interface Advisor<S extends Settings = Settings> {
  /** Those that only this type can have. */
  findings(run: Run, node: GraphNode<S>): Finding[];
  /** What it cannot do while event time stands still; undefined if it has no use for a watermark. */
  withoutWatermark(node: GraphNode<S>): string | undefined;
  /** What it holds that nothing will remove, if anything. */
  unboundedState(run: Run, node: GraphNode<S>): Pick<Finding, 'severity' | 'message'> | undefined;
  /** By the code of a finding at this node, edits to its own settings that may help. */
  remedies: Readonly<Record<string, Remedy<S>>>;
  /** Edits that make it take records this much later than it does. */
  waitLonger(run: Run, node: GraphNode<S>, by: number): Candidate[];
  /** Its settings that are worth a sweep. `delays` span the disorder of the rows. */
  sweeps(node: GraphNode<S>, delays: string[]): Sweepable[];
}

export interface Sweepable {
  label: string;
  path: SettingPath;
  values: Value[];
}

export function multiplesOf(length: number, factors: readonly number[]): string[] {
  return factors.map((factor) => formatDuration(Math.ceil(length * factor)));
}

/** A warning about the entries that no watermark short of the drain's can remove, if it had any. */
export function keptForEver(
  run: Run,
  node: GraphNode,
  noun: string,
  message: (kept: string) => string,
): ReturnType<Advisor['unboundedState']> {
  const reader = run.of(node);
  const kept = reader.entries.expires
    .view()
    .filter((time, entry) => time === Infinity && reader.isFinal(entry)).length;
  return kept > 0 ? { severity: 'warning', message: message(count(kept, noun)) } : undefined;
}

/** A remedy for `unbounded-state`, given a span of time that suits the rows. */
export function boundingState<S extends Settings>(
  bound: (span: string, node: GraphNode<S>) => [title: string, settings: Record<string, unknown>],
): Remedy<S> {
  return ({ pipeline, arrivals: [first, last] }, node) => {
    const span = ROUND_DURATIONS.findLast((each) => each <= Math.max(SECOND, (last - first) / 5))!;
    const [title, settings] = bound(formatDuration(span), node);
    return [
      {
        title,
        pipeline: withSettings(pipeline, node.id, settings),
        catch: 'it changes what the node computes',
      },
    ];
  };
}
