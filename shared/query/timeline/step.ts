import { END_OF_DATA } from '../../trace/logs/watermarks';
import type { Run } from '../../trace/reader/run';
import { filterAt } from './keys';
import { rowsOf } from './rows';

/** Where on a node's timeline a frame happens. */
export interface Step {
  frame: number;
  at: number;
  /** The event time of its row, the end of its pane's window, or its watermark. Absent if it has none at this node. */
  time?: number;
  isRow: boolean;
}

export function stepOf(
  run: Run,
  { node: id, key, frame }: { node: string; key?: string; frame: number },
): Step | undefined {
  const node = run.node(id);
  if (!node || frame > run.frames.last) return undefined;
  const { firings, entries, watermark } = run.of(node);
  const { all } = rowsOf(run, node, filterAt(run, node, key));
  const [row, pane, move] = [all.frame, firings.frame, watermark.frame].map((log) => {
    const last = log.countUpTo(frame) - 1;
    return last >= 0 && log.at(last) === frame ? last : undefined;
  });
  const time = [
    row === undefined ? NaN : all.time(row),
    pane === undefined ? NaN : entries.end.at(firings.entry.at(pane)),
    move === undefined ? NaN : watermark.value.at(move),
  ].find((each) => Math.abs(each) < END_OF_DATA);
  return { frame, at: run.frames.at.at(frame), time, isRow: row !== undefined && time === all.time(row) };
}
