import { stepAt } from '../../explanation/step';
import { window } from '../../nodes/window/type';
import { takenMark } from '../../query/lateness';
import { mainTake } from '../../query/narration/fates';
import { downstreamOf, isA, type GraphNode } from '../../schema/graph';
import { FrameKind, NEVER } from '../../trace/frames';
import { firstReadOf, lastTakeOf } from '../../trace/lineage';
import type { Mark } from '../../trace/mark';
import { Fate } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import type { Explanation } from './explanation';
import { explainTake } from './record';
import { explainPane, explainWindow } from './window';

/** The frame that a mark stands for, or with none, what the cursor's frame is about. */
export function explain(
  run: Run,
  { mark, frame: wanted }: { mark?: Mark; frame: number },
): Explanation | undefined {
  const frame = Math.min(wanted, run.frames.last);
  const about = mark ?? markAt(run, frame);
  const node = about && 'node' in about ? run.node(about.node) : undefined;
  if (!about || !node) return undefined;
  const log = run.logs[node.index]!;
  // A mark can outlast its run by a moment.
  if (about.kind === 'pane')
    return isA(node, window) && log.panes.record.indexesOf(about.record).length > 0
      ? explainPane(run, node, about.record)
      : undefined;
  if (about.kind === 'checkpoint' || (about.kind === 'entry' && about.entry >= log.entries.length))
    return undefined;
  if (about.kind === 'entry' && isA(node, window)) return explainWindow(run, node, about.entry, frame);
  const [record, until] =
    about.kind === 'entry'
      ? [log.entries.record.at(about.entry), log.entries.opened.at(about.entry)]
      : [about.record, about.frame];
  const take = lastTakeOf(log, record, until);
  return take < 0 ? undefined : explainTake(run, node, take);
}

function markAt(run: Run, frame: number): Mark | undefined {
  const step = stepAt(run, frame);
  if (step.kind === FrameKind.Result && step.node!.type.name === 'window')
    return { kind: 'pane', node: step.node!.id, record: step.subject };
  const take = mainTake(step);
  return take && takenMark(run, take.node, take.index);
}

/** What became of a source's row, counted from 0: at each node where its path ends, each time that it was read. */
export function explainRow(run: Run, source: GraphNode, row: number): Explanation[] {
  const wanted = run.records.sources.find(({ node }) => node === source.index)!.first + row;
  const first = firstReadOf(run, wanted);
  if (first === NEVER) return [];
  const ends = [source, ...downstreamOf(source)].flatMap((node) => {
    const { taken } = run.logs[node.index]!;
    const takes: number[] = [];
    const decides = node.type.group === 'Stateful' || node.outputs.length === 0;
    for (let index = taken.frame.countUpTo(first - 1); index < taken.frame.length; index++) {
      if (
        run.records.origin(taken.record.at(index)) === wanted &&
        (decides || taken.fate.at(index) !== Fate.Taken)
      )
        takes.push(index);
    }
    return takes.map((index) => ({ node, index, frame: taken.frame.at(index) }));
  });
  return ends.sort((a, b) => a.frame - b.frame).map(({ node, index }) => explainTake(run, node, index));
}
