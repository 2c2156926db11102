import { memo } from '../../base/memo';
import { isStateful } from '../../schema/graph';
import { ints, type Column, type ReadonlyColumn } from '../../trace/column';
import { NEVER } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';

export type Landmark = 'pane' | 'watermark' | 'drop' | 'barrier' | 'crash';

function columnOf(frames: Iterable<number>): Column {
  const column = ints();
  for (const frame of frames) column.push(frame);
  return column;
}

const jobLandmarks = memo(({ checkpoints, attempts }: Run) => ({
  barrier: columnOf(checkpoints.map((checkpoint) => checkpoint.started)),
  crash: columnOf(attempts.map((attempt) => attempt.crashed).filter((frame) => frame !== NEVER)),
}));

/** The frames with a kind of landmark: at the watched node if it has any, else anywhere. */
function framesOf(run: Run, landmark: Landmark, watched: string): ReadonlyColumn[] {
  if (landmark === 'barrier' || landmark === 'crash') return [jobLandmarks(run)[landmark]];
  const found = run.graph.nodes.flatMap((node) => {
    const { sent, watermark, dropFrames } = run.of(node);
    const absent = landmark === 'pane' ? !isStateful(node) : node.type.inputs === 'none';
    const frames = { pane: sent.frame, watermark: watermark.frame, drop: dropFrames }[landmark];
    return absent || frames.length === 0 ? [] : [{ id: node.id, frames }];
  });
  const own = found.filter(({ id }) => id === watched);
  return (own.length > 0 ? own : found).map(({ frames }) => frames);
}

export interface Jump {
  from: number;
  direction: 1 | -1;
  to: Landmark;
  node: string;
}

/** The nearest frame in a direction that has a landmark; undefined if there is none. */
export function jump(run: Run, { from, direction, to, node }: Jump): number | undefined {
  const candidates = framesOf(run, to, node).flatMap((frames) => {
    const index = direction > 0 ? frames.countUpTo(from) : frames.countUpTo(from - 1) - 1;
    return index >= 0 && index < frames.length ? [frames.at(index)] : [];
  });
  return candidates.sort((a, b) => (a - b) * direction)[0];
}

const SHOWN = ['barrier', 'pane', 'drop', 'crash'] as const;

/** The landmarks to draw along the scrubber: of each kind, the first in each of `slots` equal stretches. */
export function landmarks(
  run: Run,
  { node, slots }: { node: string; slots: number },
): { kind: Landmark; frame: number }[] {
  const stretch = Math.max(1, Math.ceil((run.frames.last + 1) / Math.max(1, slots)));
  return SHOWN.flatMap((kind) => {
    const found = new Map<number, number>();
    for (const frames of framesOf(run, kind, node)) {
      for (let index = 0; index < frames.length;) {
        const slot = Math.floor(frames.at(index) / stretch);
        if (!found.has(slot)) found.set(slot, frames.at(index));
        index = frames.countUpTo((slot + 1) * stretch - 1);
      }
    }
    return [...found.values()].map((frame) => ({ kind, frame }));
  });
}

/** The last frame at or before a processing time. */
export function frameAt(run: Run, time: number): number {
  return run.frames.upTo(time);
}
