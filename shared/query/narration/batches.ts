import { say, toned } from '../../base/sentence';
import { count } from '../../base/words';
import type { Narrator, Step } from '../../explanation/step';
import { FrameKind } from '../../trace/frames';
import type { Batch } from '../../trace/job-events';
import { userRowCount } from '../../trace/run-input';
import { writesOf } from '../batch-writes';
import { heldState, settlements } from './job';

// The frames about the whole job, on Spark and in a batch job.

const lastComplete = ({ run, frame }: Step): Batch | undefined =>
  run.batches.findLast(({ outcome, ended }) => outcome === 'complete' && ended < frame);

export const batch: Narrator = ({ run, subject }) => {
  const { number, rows, carried } = run.batches[subject]!;
  const { engine, scope } = run.graph.run;
  const again = run.batches[subject - 1]?.number === number ? ' again' : '';
  const work =
    rows === 0
      ? 'with no new row, only to act on the watermark'
      : engine === 'spark'
        ? `with ${count(rows, 'row')} that arrived since ${number === 1 ? 'the start' : 'the batch before'}`
        : `from no state, with ${count(rows, 'row')}: ${scope === 'all' ? 'all history' : 'those of its own interval'}`;
  const leftOut = carried
    ? ` The replay leaves out its rereading of the first ${count(carried.rows, 'row')}.`
    : '';
  return say`${toned('strong', `Batch ${number}`)} began${again}, ${work}.${leftOut}`;
};

export const batchEnd: Narrator = (step) => {
  const { run, subject } = step;
  const saved =
    run.graph.run.engine === 'spark'
      ? `, and saved its offsets with ${heldState(step) || 'no state'}`
      : ', and keeps nothing for the next';
  return say`${toned('strong', `Batch ${run.batches[subject]!.number}`)} is complete${saved}${settlements(step)}.`;
};

export const BATCHED: Partial<Record<FrameKind, Narrator>> = {
  [FrameKind.Start]: ({ run }) =>
    say`The job waits for its first batch, with ${count(userRowCount(run), 'row')} to come.`,
  [FrameKind.Crash]: (step) => {
    const interrupted = step.run.batches.find(
      ({ outcome, ended }) => outcome === 'crashed' && ended === step.frame,
    );
    const writes = interrupted ? writesOf(step.run, interrupted) : 0;
    const when = !interrupted
      ? 'between batches, and lost no work'
      : writes === 0
        ? `in batch ${interrupted.number}, which must run again`
        : `in batch ${interrupted.number}, after ${count(writes, 'write')} but before its commit, so the batch must run again`;
    return say`The job ${toned('dropped', 'crashed')} ${when}${settlements(step)}.`;
  },
  [FrameKind.Restart]: (step) => {
    const saved = step.run.graph.run.engine === 'spark' && lastComplete(step);
    return say`The job ${toned('strong', 'restarted')}${saved ? ` with the offsets, state and watermark of batch ${saved.number}` : ', with no state to restore'}.`;
  },
};
