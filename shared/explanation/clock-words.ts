import { roughDuration } from '../base/duration';
import { say, toned, type Sentence } from '../base/sentence';
import type { Engine } from '../schema/run-settings';
import type { Run } from '../trace/reader/run';
import type { Step } from './step';

/** What an engine calls the clock that closes windows and makes records late. */
export interface ClockWords {
  /** In a sentence. */
  name: string;
  /** As it is held against a record. */
  judge: string;
  /** As the heading of a figure. */
  figure: string;
  /** What a row with a newer time moves. */
  moved: string;
}

const WATERMARK = {
  name: 'the watermark',
  judge: 'the watermark',
  figure: 'Watermark',
  moved: 'the watermark',
};
const LESS_GRACE = 'stream time less grace';

const CLOCKS: Record<Engine, ClockWords> = {
  flink: WATERMARK,
  spark: { ...WATERMARK, judge: "the previous batch's watermark" },
  'kafka-streams': { name: LESS_GRACE, judge: LESS_GRACE, figure: 'Close time', moved: 'stream time' },
  batch: WATERMARK,
};

export function clockOf({ graph }: Run): ClockWords {
  return CLOCKS[graph.run.engine];
}

/** Whether results wait for that clock at all, and not simply for the end of their batch. */
export function waitsForClock({ graph }: Run): boolean {
  return graph.run.engine !== 'batch';
}

/** `has not moved at all`, or `stands at 12:00:05, 3s short`. */
export function standing({ name }: Pick<Step, 'name'>, watermark: number, due: number): Sentence {
  if (watermark === -Infinity) return say`has not moved at all`;
  if (watermark >= due) return say`has not moved since it came`;
  return say`stands at ${name.watermark(watermark)}, ${toned('strong', `${roughDuration(due - watermark)} short`)}`;
}
