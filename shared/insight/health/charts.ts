import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { NEVER } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';
import { measuresOf, type Measure, type Samples } from './measures';

/** A gauge is read this often, and at every instant too in a run with no more frames than that. */
const SAMPLES = 1000;
/** Samples closer together than this share of the run are drawn as their largest. */
const BARS = 300;

export type Point = [time: number, value: number];

export interface Chart extends Pick<Measure, 'title' | 'of' | 'help' | 'unit' | 'tone'> {
  shape: 'line' | 'bars';
  /** A NaN breaks a line. */
  points: Point[];
  /** Bars that stand for a failure. */
  failures: Point[];
  /** The range of its values, which always takes in 0. */
  min: number;
  max: number;
}

export interface Health {
  charts: Chart[];
  outages: [from: number, to: number][];
}

type Moment = [frame: number, time: number];

/** A frame's state holds from its own instant to the next frame's, so both ends are worth a reading. */
function bothEnds({ frames }: Run, frame: number): Moment[] {
  return [frame, Math.min(frame + 1, frames.last)].map((end) => [frame, frames.at.at(end)]);
}

function momentsOf(run: Run): Moment[] {
  const { frames, attempts } = run;
  const [from, to] = [frames.at.at(0), frames.at.at(frames.last)];
  const grid = Array.from({ length: SAMPLES + 1 }, (_, step): Moment => {
    const time = from + Math.round(((to - from) * step) / SAMPLES);
    return [frames.upTo(time), time];
  });
  const marked =
    frames.last <= SAMPLES
      ? Array.from({ length: frames.last + 1 }, (_, frame) => frame)
      : attempts.flatMap(({ crashed }) => (crashed === NEVER ? [] : [crashed - 1, crashed]));
  return [...grid, ...marked.flatMap((frame) => bothEnds(run, frame))];
}

/** Leaves out the points in the middle of a level stretch. */
function corners(points: readonly Point[]): Point[] {
  const level = (index: number, value: number): boolean => Object.is(points[index]?.[1], value);
  return points.filter(([, value], index) => !level(index - 1, value) || !level(index + 1, value));
}

function barsOf({ frames }: Run, samples: Samples | undefined): Point[] {
  const from = frames.at.at(0);
  const width = (frames.at.at(frames.last) - from) / BARS || 1;
  const bars = new Map<number, Point>();
  for (let index = 0; samples && index < samples.frames.length; index++) {
    const [time, value] = [frames.at.at(samples.frames[index]!), samples.values[index]!];
    const bar = Math.floor((time - from) / width);
    if (value > (bars.get(bar)?.[1] ?? -Infinity)) bars.set(bar, [time, value]);
  }
  return [...bars.values()];
}

export const healthOf = memo((run: Run): Health => {
  const moments = momentsOf(run);
  const charts = measuresOf(run).map(({ gauge, samples, failures: failed, ...about }): Chart => {
    const line =
      gauge &&
      [...moments, ...bothEnds(run, gauge.peak.frame)]
        .sort((a, b) => a[0] - b[0] || a[1] - b[1])
        .map(([frame, time]): Point => [time, gauge.valueAt(frame, time)]);
    const points = line ? corners(line) : barsOf(run, samples);
    const failures = barsOf(run, failed);
    const values = [...points, ...failures].map(([, value]) => value || 0);
    const [min, max] = [Math.min(0, ...values), Math.max(0, ...values)];
    return { ...about, shape: gauge ? 'line' : 'bars', points, failures, min, max };
  });
  const outages = run.attempts
    .slice(1)
    .map(({ started }, index): [number, number] => [
      run.frames.at.at(run.attempts[index]!.crashed),
      run.frames.at.at(started),
    ]);
  return { charts, outages };
});

/** For each chart, its value at a frame: a gauge's, or else the latest reading. NaN if there is none. */
export function healthAt(run: Run, wanted: number): number[] {
  const frame = Math.min(wanted, run.frames.last);
  return measuresOf(run).map(({ gauge, samples }) => {
    if (gauge) return gauge.valueAt(frame, run.frames.at.at(frame));
    const { frames, values } = samples!;
    return values[firstIndex(0, frames.length, (index) => frames[index]! > frame) - 1] ?? NaN;
  });
}
