import { say, toned, type Sentence } from '../base/sentence';
import { capitalise } from '../base/words';
import type { GraphNode } from '../schema/graph';
import { Closing, Fate, FiredBy } from '../trace/decisions';
import type { Firing, HeldEntry, Reception } from '../trace/reader/node-reader';
import { clockOf, standing, waitsForClock } from './clock-words';
import type { Step } from './step';

// The words for a node that keeps each record until the watermark reaches it.

export function beganToWait({ run, name }: Step, reception: Reception): Sentence {
  const { node, frame, fate } = reception;
  if (!waitsForClock(run)) return say`is kept at ${node.name} until the batch ends`;
  const reader = run.of(node);
  const { subtask, due, closed, closing } = reader.entryOf(reception)!;
  const { value, since } = reader.watermarkOf(subtask).at(frame);
  // It left with no further move of the clock, or the clock reached it later in the frame in which it came.
  const left = closing === Closing.Emitted || closing === Closing.Unmatched;
  if (
    (left && reader.watermarkOf(subtask).at(closed).since === since) ||
    (fate !== Fate.Late && value >= due!)
  )
    return say`is due at once at ${node.name}, where ${clockOf(run).name} is ${name.watermark(value)}`;
  return say`waits at ${node.name} for ${clockOf(run).name}, now ${name.watermark(value)}, to ${fate === Fate.Late ? 'move' : 'reach it'}`;
}

export function stillWaits(step: Step, node: GraphNode, { due, subtask }: HeldEntry): Sentence {
  const { run } = step;
  const { value } = run.of(node).watermarkOf(subtask).at(run.frames.last);
  return say`${toned('late', 'still waits')} at ${node.name} when the run ends, since ${clockOf(run).name} ${standing(step, value, due!)}`;
}

/** `The watermark, 12:00:05, let row 3 (12:00:04) leave`. */
export function letLeave({ run, name }: Step, { record, cause, watermark }: Firing): Sentence {
  const row = run.records.parent(record);
  const by =
    cause === FiredBy.Watermark
      ? say`${capitalise(clockOf(run).name)}, ${name.watermark(watermark)},`
      : cause === FiredBy.Drain
        ? 'The drain'
        : 'The end of the batch';
  return say`${by} let ${name.record(row)} (${name.time(run.records.time(row))}) leave`;
}
