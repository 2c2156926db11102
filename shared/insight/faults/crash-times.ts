import { writesOf } from '../../query/batch-writes';
import type { Run } from '../../trace/reader/run';

/** Unless told otherwise, it tries as many crashes as it can replay in this many frames, within these bounds. */
const FRAME_BUDGET = 5_000_000;
const [FEWEST_CRASHES, MOST_CRASHES] = [10, 1000];

export interface CrashTime {
  at: number;
  beforeCommit: boolean;
}

/**
 * The last moment of each gap, when there is most to lose. A fault comes first in its instant, so a gap
 * of 1 ms has one too. A job that holds runs on after its last frame, and can crash then as well.
 */
function gapTimes({ frames, graph }: Run): number[] {
  const times = frames.at.view();
  const found: number[] = [];
  for (let frame = 1; frame < times.length; frame++) {
    if (times[frame]! > times[frame - 1]!) found.push(Math.max(times[frame]! - 1, times[frame - 1]! + 1));
  }
  const holds = graph.run.end === 'hold' && graph.run.engine !== 'batch';
  return holds ? [...found, times[frames.last]! + 1] : found;
}

/** When each batch that wrote anything commits. Its writes may share that instant, and a real crash can still come between. */
function commitTimes(run: Run): number[] {
  return run.batches.filter((batch) => writesOf(run, batch) > 0).map(({ ended }) => run.frames.at.at(ended));
}

/** One from each of `size` equal stretches, at a place that varies so as not to keep step with the checkpoints. */
function spread(times: readonly number[], size: number): readonly number[] {
  if (times.length <= size) return times;
  const golden = (Math.sqrt(5) - 1) / 2;
  return Array.from({ length: size }, (_, part) => {
    const [from, to] = [part, part + 1].map((edge) => Math.floor((edge * times.length) / size));
    return times[from! + Math.floor((((part + 1) * golden) % 1) * (to! - from!))]!;
  });
}

/** In order of time. The commits get half of a sample, since a few of them may be all that does harm. */
function sample(gaps: readonly number[], commits: readonly number[], size: number): CrashTime[] {
  const ofCommits = spread(commits, Math.max(Math.ceil(size / 2), size - gaps.length));
  return [
    ...spread(gaps, size - ofCommits.length).map((at) => ({ at, beforeCommit: false })),
    ...ofCommits.map((at) => ({ at, beforeCommit: true })),
  ].sort((a, b) => a.at - b.at);
}

/** When to crash a run, and how many gaps and commits there were to choose from. */
export function crashTimesOf(
  calm: Run,
  most?: number,
): { gaps: number; commits: number; times: CrashTime[] } {
  const [gaps, commits] = [gapTimes(calm), commitTimes(calm)];
  const affordable = Math.floor(FRAME_BUDGET / (calm.frames.last + 1));
  const size = most ?? Math.max(FEWEST_CRASHES, Math.min(MOST_CRASHES, affordable));
  return { gaps: gaps.length, commits: commits.length, times: sample(gaps, commits, size) };
}
