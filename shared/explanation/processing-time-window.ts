import { count, formatNumber } from '../base/words';
import type { Finding } from './finding';
import { namingOf } from './naming';
import { holdsSessions, type GraphNode } from '../schema/graph';
import type { Span } from '../trace/decisions';
import { markOf } from '../trace/mark';
import type { Run } from '../trace/reader/run';

/** `assign` gives the node's windows for a time, latest first. */
export function processingTimeWindow(
  run: Run,
  node: GraphNode,
  assign: (time: number) => readonly Span[],
): Finding[] {
  if (node.time.domain !== 'processing') return [];
  const { frame, record } = run.of(node).received;
  let [moved, first] = [0, 0];
  for (let index = 0; index < frame.length; index++) {
    const time = run.records.time(record.at(index));
    const spans = assign(run.frames.at.at(frame.at(index)));
    // A session starts at its row's arrival, so there a lag counts from the length of the gap.
    const start = spans[0] && spans[0].start - (holdsSessions(node) ? node.time.windows!.length : 0);
    if (start !== undefined && (time < start || time >= spans.at(-1)!.end) && moved++ === 0) first = index;
  }
  const mark = frame.length > 0 ? markOf(run.of(node).reception(first)) : undefined;
  const rows = count(frame.length, 'row');
  const shown =
    mark && moved > 0
      ? `here ${formatNumber(moved)} of ${rows}, from ${namingOf(run).record(mark.record)} on, fell outside the window in which they happened`
      : mark
        ? `its ${rows} came in time here, but would not after an outage`
        : 'here no row reached it';
  return [
    {
      code: 'processing-time-window',
      severity: 'warning',
      node: node.id,
      message: `${node.name} groups by processing time, so lag or a replay changes its results: ${shown}.`,
      frame: mark?.frame ?? 0,
      mark,
    },
  ];
}
