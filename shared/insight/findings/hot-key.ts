import { count, formatNumber } from '../../base/words';
import { knowsKeyGroups, subtaskOf } from '../../engine/key-groups';
import type { Detector, Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { followsSql, isStateful, type GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { indexOfLargest, keyGroupsOf, loadByKey } from '../health/load';
import { isNullKey, nullKey } from './null-key';

/** In fewer records than this, a majority is chance. */
const FEWEST_RECORDS = 10;
/** With one subtask skew costs nothing yet, so it takes more to be worth a word. */
const FEWEST_RECORDS_UNSPLIT = 100;

/** A majority, and half as much again as a fair share: 55% is not hot among two. */
function isHot(part: number, total: number, among: number): boolean {
  return part > total / 2 && part >= (1.5 * total) / among;
}

/** Flink SQL's local-global aggregation, which it has for windows of fixed bounds in event time. */
function aggregatesLocally(node: GraphNode): boolean {
  const { domain, windows } = node.time;
  return followsSql(node) && domain === 'event' && windows !== undefined && windows.kind !== 'session';
}

function hotSpot(run: Run, node: GraphNode): (Finding & { key: number }) | undefined {
  const { parallelism } = run.attempts.at(-1) ?? run.graph.run;
  const total = run.of(node).received.length;
  if (total < (parallelism > 1 ? FEWEST_RECORDS : FEWEST_RECORDS_UNSPLIT)) return undefined;
  const load = loadByKey(run, node);
  const key = indexOfLargest(load);
  const keys = load.reduce((sum, records) => sum + Math.sign(records), 0);
  const hot = isHot(load[key]!, total, Math.max(keys, parallelism));
  const share = (part: number): string =>
    `${formatNumber(part)} of the ${count(total, 'record')} at ${node.name} (${Math.round((100 * part) / total)}%)`;
  const name = namingOf(run).key(node, key);
  const finding = { code: 'hot-key', node: node.id, key };

  if (aggregatesLocally(node)) {
    const message = `One key, ${name}, takes ${share(load[key]!)}. That may do no harm: where its aggregates can merge, Flink SQL adds up such a window's rows before the shuffle, which Tidemark does not simulate.`;
    return hot ? { ...finding, severity: 'notice', message } : undefined;
  }
  if (parallelism === 1) {
    const message = `One key, ${name}, takes ${share(load[key]!)}; a key stays on one subtask, so more subtasks would not spread that load.`;
    return hot ? { ...finding, severity: 'notice', message } : undefined;
  }
  if (!knowsKeyGroups(node)) {
    const message = `One key, ${name}, takes ${share(load[key]!)}; a key stays on one subtask, so that one of the ${parallelism} does most of the work and more subtasks will not help.`;
    return hot ? { ...finding, severity: 'warning', message } : undefined;
  }
  const groups = keyGroupsOf(run, node);
  const bySubtask = new Int32Array(parallelism);
  for (const [each, records] of load.entries()) bySubtask[subtaskOf(groups[each]!, parallelism)]! += records;
  const subtask = indexOfLargest(bySubtask);
  if (!hot && !isHot(bySubtask[subtask]!, total, parallelism)) return undefined;
  const message = hot
    ? `One key, ${name}, takes ${share(load[key]!)}; a key stays on one subtask, so subtask ${subtask} of ${parallelism} does most of the work and more subtasks will not help.`
    : `Subtask ${subtask} of ${parallelism} takes ${share(bySubtask[subtask]!)}, because the busiest of its ${count(keys, 'key')} fall in that subtask's key groups.`;
  // A few keys that hash together do no harm until the node takes time.
  return { ...finding, severity: hot || node.cost > 0 ? 'warning' : 'notice', message };
}

/** A key is told once, at the costliest node at which it is hot. */
export const hotKey: Detector = (run) => {
  const told = new Map<number, Finding>();
  for (const node of run.graph.nodes.filter(({ key }) => key).sort((a, b) => weight(b) - weight(a))) {
    const spot = hotSpot(run, node);
    // A null key that is this common has a finding of its own.
    if (!spot || (isNullKey(run, spot.key) && nullKey(run).length > 0)) continue;
    const { key, ...finding } = spot;
    if (!told.has(key)) told.set(key, finding);
  }
  return [...told.values()];
};

const weight = (node: GraphNode): number => 2 * node.cost + Number(isStateful(node));
