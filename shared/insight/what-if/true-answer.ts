import { groupBy } from '../../base/group-by';
import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { identity, type Value } from '../../base/values';
import { Aggregator } from '../../operator/aggregator';
import { windowNodes, type WindowNode } from '../../query/end-of-input';
import { successorsOf } from '../../query/survival';
import { sampleOf } from '../../query/timeline/viewport';
import type { GraphNode } from '../../schema/graph';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import { Closing } from '../../trace/entries';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';

/** A window's last word in a run. */
export interface WindowResult {
  entry: number;
  start: number;
  end: number;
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
  const nodes = pipeline.nodes.map((node): PipelineNode => {
    if (node.type === 'watermark') return { id: node.id, type: node.type };
    return node.type === 'window'
      ? { id: node.id, type: node.type, window: node.window, aggregates: node.aggregates }
      : node;
  });
  return { ...pipeline, run: { engine: 'batch' }, nodes };
}

/** By the identity of its key, each window's last pane, in order of start. Discarding panes are added up. */
function resultsAt(
  run: Run,
  node: WindowNode,
): Map<string, { key: readonly Value[]; windows: WindowResult[] }> {
  const { entries, panes, writes } = run.logs[node.index]!;
  const { aggregates, mode, window: shape } = node.settings;
  const readers = aggregates.map(({ as }) => run.records.reader(as));
  const aggregator =
    mode === 'discarding' &&
    run.graph.run.engine === 'flink' &&
    new Aggregator(aggregates, run.records, node.id, node.inputs[0]!.stream.retracts);
  const fired = sampleOf([0, panes.frame.length], Infinity).filter(
    (pane) => !run.records.isRetraction(panes.record.at(pane)),
  );
  const results = new Map<string, { key: readonly Value[]; windows: WindowResult[] }>();
  for (const [key, own] of groupBy(fired, (pane) => entries.key.at(panes.entry.at(pane)))) {
    const byStart = groupBy(own, (pane) => entries.start.at(panes.entry.at(pane)));
    const windows: WindowResult[] = [];
    for (const all of [...byStart.values()].sort(
      (a, b) => entries.start.at(panes.entry.at(a[0]!)) - entries.start.at(panes.entry.at(b[0]!)),
    )) {
      const entry = panes.entry.at(all.at(-1)!);
      const [start, end] = [entries.start.at(entry), entries.end.at(entry)];
      const merged = shape.kind === 'session' && entries.closing.at(entry) === Closing.Merged;
      // A session that a later one took in is spoken for by that one.
      if (merged && windows.at(-1) && windows.at(-1)!.end >= end) continue;
      const parts =
        aggregator && shape.kind === 'session'
          ? own.filter((pane) => successorsOf(run.logs[node.index]!, panes.entry.at(pane)).includes(entry))
          : all;
      const values = aggregator
        ? aggregator.over([...new Set(parts.flatMap((pane) => writes.members(panes.write.at(pane))))])
        : readers.map((read) => read(panes.record.at(all.at(-1)!)));
      windows.push({ entry, start, end, values });
    }
    results.set(identity(run.keys.valuesOf(key)), { key: run.keys.valuesOf(key), windows });
  }
  return results;
}

const truthIn = memo((_log: NodeLog, batch: Run, node: WindowNode) => resultsAt(batch, node));

/** Sums differ in their last digits when rows are added in another order. */
export function isSameValue(a: Value, b: Value): boolean {
  if (typeof a === 'number' && typeof b === 'number')
    return Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a));
  return identity(a) === identity(b);
}

/** By the identity of their key, the windows that still wait to fire when the run ends. */
function waitingAt(run: Run, node: WindowNode): Map<string, number[]> {
  const { entries, watermark } = run.logs[node.index]!;
  const { value } = watermark.at(run.frames.last);
  const open = entries.heldAt(run.frames.last).filter((entry) => entries.end.at(entry) - 1 > value);
  return groupBy(open, (entry) => identity(run.keys.valuesOf(entries.key.at(entry))));
}

/** Each window of a run against the batch over all its rows. */
export function verdictsOf(run: Run, batch: Run): Verdict[] {
  return windowNodes(run).flatMap((node) => {
    const twin = batch.node(node.id) as WindowNode;
    const [streamed, truths, waiting] = [
      resultsAt(run, node),
      truthIn(batch.logs[twin.index]!, batch, twin),
      waitingAt(run, node),
    ];
    const { entries } = run.logs[node.index]!;
    const isSession = node.settings.window.kind === 'session';
    const meets = (start: number, end: number, truth: WindowResult): boolean =>
      isSession ? start < truth.end && truth.start < end : start === truth.start;
    return [...new Set([...truths.keys(), ...streamed.keys()])].flatMap((name) => {
      const { key } = truths.get(name) ?? streamed.get(name)!;
      const own = streamed.get(name)?.windows ?? [];
      const strays = new Set(own);
      const verdicts = (truths.get(name)?.windows ?? []).map((truth): Verdict => {
        const [from, to] = [truth.start, truth.end].map((time) =>
          firstIndex(0, own.length, (index) => own[index]!.start >= time),
        );
        const results = own
          .slice(Math.max(0, from! - 1), isSession ? to : from! + 1)
          .filter(({ start, end }) => meets(start, end, truth));
        for (const result of results) strays.delete(result);
        const [only] = results;
        const right =
          results.length === 1 &&
          only!.start === truth.start &&
          only!.end === truth.end &&
          only!.values.every((value, index) => isSameValue(value, truth.values[index]!));
        const open = right
          ? undefined
          : waiting.get(name)?.find((entry) => meets(entries.start.at(entry), entries.end.at(entry), truth));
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
  });
}
