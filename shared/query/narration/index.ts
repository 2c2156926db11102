import type { Sentence } from '../../base/sentence';
import { stepAt, type Narrator } from '../../explanation/step';
import type { Engine } from '../../schema/run-settings';
import { FrameKind } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';
import { batch, BATCHED, batchEnd } from './batches';
import { barrier, commit, crash, drain, restart, start, timeout } from './job';
import { KAFKA_STREAMS } from './kafka-streams';
import { arrival, result } from './records';
import { expiry, idleness, watermark } from './watermarks';

const NARRATORS: Record<FrameKind, Narrator> = {
  [FrameKind.Start]: start,
  [FrameKind.Read]: arrival,
  [FrameKind.Dequeue]: arrival,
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
  [FrameKind.Expiry]: expiry,
};

const OWN_WORDS: Record<Engine, Partial<Record<FrameKind, Narrator>>> = {
  flink: {},
  spark: BATCHED,
  batch: BATCHED,
  'kafka-streams': KAFKA_STREAMS,
};

/** One plain sentence on what a frame did and why, with its real numbers. */
export function narrate(run: Run, frame: number): Sentence {
  const step = stepAt(run, frame);
  return (OWN_WORDS[run.graph.run.engine][step.kind] ?? NARRATORS[step.kind])(step);
}
