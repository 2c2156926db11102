import { roughDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { clockName, dropsOf, shortfallOf, takenMark } from '../../query/lateness';
import type { GraphNode } from '../../schema/graph';
import { NO_RECORD } from '../../trace/records';
import type { Run } from '../../trace/run';
import { moverOf } from '../../trace/watermarks';

export const lateRecords: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    const drops = dropsOf(run, node);
    if (drops.length === 0) return [];
    const mark = takenMark(run, node, drops[0]!);
    const wired = node.outputs.some((edge) => edge.late);
    const { taken } = run.logs[node.index]!;
    // After a crash the node has taken some rows twice, so a total would mislead.
    const rows =
      run.attempts.length > 1
        ? count(drops.length, 'row')
        : `${formatNumber(drops.length)} of ${count(taken.frame.length, 'row')}`;
    const what = wired
      ? 'left by the late output of'
      : `${drops.length > 1 ? 'were' : 'was'} dropped as late at`;
    const first = `${drops.length > 1 ? 'the first, ' : ''}${namingOf(run).record(mark.record)}${drops.length > 1 ? ',' : ''}`;
    return {
      code: 'late-records',
      severity: wired ? 'notice' : 'warning',
      node: node.id,
      message: `${rows} ${what} ${node.name}: ${first} ${cause(run, node, drops[0]!)}.`,
      frame: mark.frame,
      mark,
      amount: drops.length,
    };
  });

function cause(run: Run, node: GraphNode, taken: number): string {
  const naming = namingOf(run);
  const { record, frame } = takenMark(run, node, taken);
  const watermark = run.logs[node.index]!.watermark.at(frame).value;
  const happened = `happened at ${naming.time(run.records.time(record))}`;
  const past = shortfallOf(run, node, taken) - 1;
  if (!(past >= 0)) return `${happened} and came after its key had moved on`;
  const mover = moverOf(run, node, frame).cause;
  const moved =
    mover === NO_RECORD
      ? `${clockName(run)} had reached`
      : `${naming.record(mover)} had moved ${clockName(run)} to`;
  const margin = past > 0 && Number.isFinite(watermark) ? `${roughDuration(past)} past` : 'which is';
  return `${happened} but came after ${moved} ${naming.time(watermark)}, ${margin} its limit`;
}
