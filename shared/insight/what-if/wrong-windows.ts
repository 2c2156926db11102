import { memo } from '../../base/memo';
import { isSameValue } from '../../base/same-value';
import type { Value } from '../../base/values';
import { SubjectIds } from '../../query/subject-ids';
import { aggregateFields, holdsSessions, holdsWindows, type GraphNode } from '../../schema/graph';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { NO_RECORD } from '../../trace/records';
import { verdictsAt, waitingWindows } from './true-answer';

/** Numbers the windows of a batch, and of the runs that are held against it. */
const idsFor = memo((_batch: Run) => new SubjectIds());

/** The number of each entry's window and, by that number, its last pane. */
function lastPanes(run: Run, node: GraphNode, subjects: SubjectIds): { ids: Int32Array; panes: Int32Array } {
  const { firings } = run.of(node);
  const [ids, records, entries] = [
    subjects.ofWindows(run, node),
    firings.record.view(),
    firings.entry.view(),
  ];
  const panes = new Int32Array(subjects.count).fill(NO_RECORD);
  for (let firing = 0; firing < records.length; firing++)
    if (!run.records.isRetraction(records[firing]!)) panes[ids[entries[firing]!]!] = records[firing]!;
  return { ids, panes };
}

/** For each aggregate, its value by window. */
const truthIn = memo(({ node }: NodeReader, batch: Run): { panes: Int32Array; values: Value[][] } => {
  const { panes } = lastPanes(batch, node, idsFor(batch));
  const values = aggregateFields(node).map((field) => {
    const read = batch.records.reader(field);
    return Array.from(panes, (pane) => (pane === NO_RECORD ? null : read(pane)));
  });
  return { panes, values };
});

/** Where a window's last pane says it all, they can be counted without a verdict on each. */
function wrongAt(run: Run, batch: Run, node: GraphNode): number {
  if (holdsSessions(node) || run.of(node).writes.cleared)
    return verdictsAt(run, batch, node).filter(({ status }) => status === 'wrong').length;
  const truth = truthIn(batch.of(batch.node(node.id)!), batch);
  const { ids, panes } = lastPanes(run, node, idsFor(batch));
  const open = new Set(waitingWindows(run, node).map((entry) => ids[entry]!));
  const readers = aggregateFields(node).map((field) => run.records.reader(field));
  let wrong = 0;
  for (let id = 0; id < panes.length; id++) {
    const pane = panes[id]!;
    if (id >= truth.panes.length || truth.panes[id] === NO_RECORD) {
      if (pane !== NO_RECORD) wrong++;
      continue;
    }
    let isRight = pane !== NO_RECORD;
    for (let field = 0; isRight && field < readers.length; field++)
      isRight = isSameValue(readers[field]!(pane), truth.values[field]![id]!);
    if (!isRight && !open.has(id)) wrong++;
  }
  return wrong;
}

/** How many of `verdictsOf` are wrong. */
export function wrongWindowsOf(run: Run, batch: Run): number {
  return run.graph.nodes.filter(holdsWindows).reduce((sum, node) => sum + wrongAt(run, batch, node), 0);
}
