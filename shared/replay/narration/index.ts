import type { Sentence } from '../../base/sentence';
import { FrameKind } from '../../trace/frames';
import type { Run } from '../../trace/run';
import { batch, batchEnd } from './batches';
import { barrier, commit, crash, drain, restart, start, timeout } from './job';
import { arrival, result } from './records';
import { stepAt, type Narrator } from './step';
import { idleness, watermark } from './watermarks';

const NARRATORS: Record<FrameKind, Narrator> = {
  [FrameKind.Start]: start,
  [FrameKind.Read]: arrival,
  [FrameKind.Take]: arrival,
  [FrameKind.Watermark]: watermark,
  [FrameKind.Idleness]: idleness,
  [FrameKind.Result]: result,
  [FrameKind.Barrier]: barrier,
  [FrameKind.Timeout]: timeout,
  [FrameKind.Commit]: commit,
  [FrameKind.Crash]: crash,
  [FrameKind.Restart]: restart,
  [FrameKind.Drain]: drain,
  [FrameKind.Batch]: batch,
  [FrameKind.BatchEnd]: batchEnd,
};

/** One plain sentence on what a frame did and why, with its real numbers. */
export function narrate(run: Run, frame: number): Sentence {
  const step = stepAt(run, frame);
  return NARRATORS[step.kind](step);
}
