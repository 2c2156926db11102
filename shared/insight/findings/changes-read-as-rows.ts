import { count, list } from '../../base/words';
import type { Detector, Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { changeMarksIn } from '../../input/change-marks';
import { downstreamOf, isStateful, type GraphNode } from '../../schema/graph';
import { markOf } from '../../trace/mark';
import type { Reception } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { firstReadOf } from '../../trace/reader/reads';

/** The first time that one of some rows reached a node that counts, keeps or writes it. */
function firstUseOf(run: Run, source: GraphNode, rows: ReadonlySet<number>): Reception | undefined {
  for (const node of downstreamOf(source).filter((each) => isStateful(each) || each.outputs.length === 0)) {
    const reader = run.of(node);
    const index = reader.received.record.view().findIndex((record) => rows.has(run.records.origin(record)));
    if (index >= 0) return reader.reception(index);
  }
  return undefined;
}

function changesAt(run: Run, source: GraphNode): Omit<Finding, 'code'> | undefined {
  const { first, events } = run.records.sourceAt(source);
  const { tombstones } = events.table;
  const marks = changeMarksIn(events.table);
  if (events.changes || (!marks && tombstones === 0)) return undefined;
  const kinds = { update: marks?.updates.length, delete: marks?.deletes.length, tombstone: tombstones };
  const has = list(Object.entries(kinds).flatMap(([kind, amount]) => (amount ? count(amount, kind) : [])));
  const start = `${source.name} has ${has}${marks ? ` (${marks.format.name}'s ${marks.format.field})` : ''} but is read as plain rows`;
  if (!marks)
    return {
      severity: 'warning',
      message: `${start}, so ${tombstones > 1 ? 'they are' : 'it is'} passed over, and a key that was deleted stays in the results.`,
    };

  const rows = new Set([...marks.updates, ...marks.deletes].map((row) => first + row));
  const use = firstUseOf(run, source, rows);
  if (!use)
    return {
      severity: 'notice',
      message: `${start}; none of them reaches a result, so the results show each row as it was inserted.`,
      frame: Math.min(firstReadOf(run, [...rows][0]!), run.frames.last),
    };
  return {
    severity: 'warning',
    message: `${start}, so a change takes nothing back: ${namingOf(run).record(use.record)} reached ${use.node.name} as one more row.`,
    frame: use.frame,
    mark: markOf(use),
  };
}

export const changesReadAsRows: Detector = (run) =>
  run.sourceNodes.flatMap((source) => {
    const finding = changesAt(run, source);
    return finding ? { code: 'changes-read-as-rows', node: source.id, ...finding } : [];
  });
