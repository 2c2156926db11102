import type { TimeStyle } from '../../base/time-text';
import type { Run } from '../../trace/reader/run';
import { overviewOf } from '../replay/overview';
import { eventTimesIn, extentOf } from './extent';
import { countBefore, type Delays, type Range, type TwoClocks } from './viewport';

/** What to draw of a run on the first rows of large files, while the whole run is under way. */
export interface FirstPicture {
  /** How many rows of those files were run. */
  rows: number;
  node: string;
  style: TimeStyle;
  cursor: { frame: number; at: number };
  delays: Delays;
  twoClocks: TwoClocks;
}

/**
 * The picture stops short of `cutAt`, when the first of the files runs out: from then on the run shows only that its
 * input has ended. Undefined if no row reaches a node before that, as in a batch job.
 */
export function firstPictureOf(
  run: Run,
  { rows, cutAt }: { rows: number; cutAt: number },
  watched?: string,
): FirstPicture | undefined {
  const { focus, nodes, style, from } = overviewOf(run);
  const hasRows = (id: string): boolean =>
    nodes.includes(id) && countBefore(run.frames, run.of(run.node(id)!).received.frame, cutAt) > 0;
  const node = [watched ?? focus, focus, ...nodes].find(hasRows);
  const at = cutAt - 1;
  if (node === undefined || at <= from) return undefined;
  const processing: Range = [from - (at - from) * 0.015, at];
  return {
    rows,
    node,
    style,
    cursor: { frame: run.frames.upTo(at), at },
    delays: { ...extentOf(run, node)!.delays, processing },
    twoClocks: { event: eventTimesIn(run, { node, processing }), processing },
  };
}
