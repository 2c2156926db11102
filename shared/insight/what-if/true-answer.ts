import { groupBy } from '../../base/group-by';
import { memo } from '../../base/memo';
import { isSameValue } from '../../base/same-value';
import { firstIndex } from '../../base/search';
import { identity, type Value } from '../../base/values';
import { windowExplainerOf } from '../../nodes/behaviours';
import { nodeType } from '../../nodes/types';
import { sampleOf } from '../../query/timeline/viewport';
import { withValue } from '../../schema/edits';
import {
  aggregateFields,
  holdsCounts,
  holdsSessions,
  holdsWindows,
  type GraphNode,
} from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { Closing, type Span } from '../../trace/decisions';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';

/** A window's last word in a run. */
export interface WindowResult extends Span {
  entry: number;
  values: Value[];
}

/** A window of the batch, beside what the stream made of it: none, one, or the sessions that overlap it. */
export interface Verdict {
  node: GraphNode;
  key: readonly Value[];
  truth?: WindowResult;
  results: WindowResult[];
  /** `open` has a window in state that never fired. */
  status: 'right' | 'wrong' | 'open';
  entry?: number;
}

/** The same graph over all the rows at once, by event time, with nothing late and no crash. */
export function batchVersion(pipeline: Pipeline): Pipeline {
  const nodes = pipeline.nodes.map((node) =>
    (nodeType(node.type)?.timingSettings ?? []).reduce(
      (plain, name) => withValue(plain, [name], undefined),
      node,
    ),
  );
  return { ...pipeline, run: { engine: 'batch' }, nodes };
}

const inOrder = (a: Span, b: Span): number =>
  a.start - b.start || a.end - b.end || (a.ordinal ?? 0) - (b.ordinal ?? 0);

/** By the identity of its key, each window's last pane, in order of bounds. A session that grew at its end replaces itself. Discarding panes are added up. */
function resultsAt(
  run: Run,
  node: GraphNode,
): Map<string, { key: readonly Value[]; windows: WindowResult[] }> {
  const reader = run.of(node);
  const { entries, firings: panes, writes } = reader;
  const readers = aggregateFields(node).map((field) => run.records.reader(field));
  const isSession = holdsSessions(node);
  const fired = sampleOf([0, panes.frame.length], Infinity).filter(
    (pane) => !run.records.isRetraction(panes.record.at(pane)),
  );
  const boundsOf = (pane: number): Span => {
    const entry = panes.entry.at(pane);
    const ordinal = entries.ordinal.length > 0 ? entries.ordinal.at(entry) : undefined;
    return { start: entries.start.at(entry), end: entries.end.at(entry), ordinal };
  };
  const byBounds = (a: { bounds: Span }, b: { bounds: Span }): number =>
    isSession ? a.bounds.start - b.bounds.start : inOrder(a.bounds, b.bounds);
  const results = new Map<string, { key: readonly Value[]; windows: WindowResult[] }>();
  for (const [key, own] of groupBy(fired, (pane) => entries.key.at(panes.entry.at(pane)))) {
    const panesOf: { bounds: Span; all: number[] }[] = [];
    for (const each of own.map((pane) => ({ pane, bounds: boundsOf(pane) })).sort(byBounds)) {
      const last = panesOf.at(-1);
      if (last && byBounds(last, each) === 0) last.all.push(each.pane);
      else panesOf.push({ bounds: each.bounds, all: [each.pane] });
    }
    const windows: WindowResult[] = [];
    for (const { all } of panesOf) {
      const entry = panes.entry.at(all.at(-1)!);
      const { start, end, ordinal } = boundsOf(all.at(-1)!);
      const merged = isSession && entries.closing.at(entry) === Closing.Merged;
      // A session that a later one took in is spoken for by that one.
      if (merged && windows.at(-1) && windows.at(-1)!.end >= end) continue;
      const parts =
        writes.cleared && isSession
          ? own.filter((pane) => reader.successorsOf(panes.entry.at(pane)).includes(entry))
          : all;
      const values = writes.cleared
        ? windowExplainerOf(node).aggregate(run, node, [
            ...new Set(parts.flatMap((pane) => writes.members(panes.write.at(pane)))),
          ])
        : readers.map((read) => read(panes.record.at(all.at(-1)!)));
      windows.push({ entry, start, end, ordinal, values });
    }
    results.set(identity(run.keys.valuesOf(key)), { key: run.keys.valuesOf(key), windows });
  }
  return results;
}

const truthIn = memo((_log: NodeReader, batch: Run, node: GraphNode) => resultsAt(batch, node));

/** The windows that still wait to fire when the run ends. */
export function waitingWindows(run: Run, node: GraphNode): number[] {
  const reader = run.of(node);
  const { entries } = reader;
  const waits = (entry: number): boolean =>
    holdsCounts(node) ||
    entries.due.at(entry) > reader.watermarkOf(entries.subtask.at(entry)).at(run.frames.last).value;
  return entries.heldAt(run.frames.last).filter(waits);
}

/** Each window of a run against the batch over all its rows. */
export function verdictsOf(run: Run, batch: Run): Verdict[] {
  return run.graph.nodes.filter(holdsWindows).flatMap((node) => verdictsAt(run, batch, node));
}

export function verdictsAt(run: Run, batch: Run, node: GraphNode): Verdict[] {
  const twin = batch.node(node.id)!;
  const [streamed, truths, waiting] = [
    resultsAt(run, node),
    truthIn(batch.of(twin), batch, twin),
    groupBy(waitingWindows(run, node), (entry) =>
      identity(run.keys.valuesOf(run.of(node).entries.key.at(entry))),
    ),
  ];
  const isSession = holdsSessions(node);
  const meets = (own: Span, truth: Span): boolean =>
    isSession ? own.start < truth.end && truth.start < own.end : inOrder(own, truth) === 0;
  return [...new Set([...truths.keys(), ...streamed.keys()])].flatMap((name) => {
    const { key } = truths.get(name) ?? streamed.get(name)!;
    const own = streamed.get(name)?.windows ?? [];
    const strays = new Set(own);
    const verdicts = (truths.get(name)?.windows ?? []).map((truth): Verdict => {
      const from = firstIndex(0, own.length, (index) => inOrder(own[index]!, truth) >= 0);
      const to = isSession ? firstIndex(0, own.length, (index) => own[index]!.start >= truth.end) : from + 1;
      const results = own.slice(Math.max(0, from - 1), to).filter((result) => meets(result, truth));
      for (const result of results) strays.delete(result);
      const [only] = results;
      const right =
        results.length === 1 &&
        only!.start === truth.start &&
        only!.end === truth.end &&
        only!.values.every((value, index) => isSameValue(value, truth.values[index]!));
      const open = right
        ? undefined
        : waiting.get(name)?.find((entry) => meets(run.of(node).entry(entry), truth));
      return {
        node,
        key,
        truth,
        results,
        status: right ? 'right' : open === undefined ? 'wrong' : 'open',
        entry: only?.entry ?? open,
      };
    });
    return [
      ...verdicts,
      ...[...strays].map((result): Verdict => ({
        node,
        key,
        results: [result],
        status: 'wrong',
        entry: result.entry,
      })),
    ];
  });
}
