import { memo } from '../../base/memo';
import { isBounded } from '../../nodes/watermark/type';
import { makesWatermarks, peersOf, type GraphNode } from '../../schema/graph';
import { END_OF_DATA } from '../../trace/logs/watermarks';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { holderOf } from '../../trace/reader/watermarks';
import { clocksOf } from '../lanes';
import { Extremes } from './extremes';
import { clockRangeOf, indexesIn, lengthOfRange, sampleOf, type Lens, type Range } from './viewport';

/** In pixels, between the instants at which the lag is read. */
const SPACING = 4;
/** In pixels. Steps that lie closer than this, on average, become a band. */
const TOOTH = 5;

/**
 * How far the watermark is behind the clock: infinite while there is none, and minus infinity once the input has ended.
 * Where its steps are too close to draw, `lag` is a typical value, and the others its bounds around that time.
 */
export interface Lag {
  at: number;
  lag: number;
  least: number;
  most: number;
}

const behind = (at: number, watermark: number): number =>
  watermark >= END_OF_DATA ? -Infinity : at - watermark;

/** The lag is at its most just before a step, and at its least just after. */
const stepsOf = memo(({ watermark: { frame, value } }: NodeReader, { frames }: Run) => {
  const at = (step: number): number => frames.at.at(frame.at(step));
  const before = (step: number): number => behind(at(step), step > 0 ? value.at(step - 1) : -Infinity);
  const after = (step: number): number => behind(at(step), value.at(step));
  return {
    at,
    before,
    after,
    peaks: new Extremes(frame.length, before),
    troughs: new Extremes(frame.length, after),
  };
});

/** A batch has no watermark, and nor has a node with no watermark node before it. */
function hasWatermark(run: Run, node: GraphNode): boolean {
  return run.graph.run.engine !== 'batch' && [node, ...clocksOf(node)].some(makesWatermarks);
}

function lagAt({ frames }: Run, { watermark }: NodeReader, at: number): number {
  return behind(at, watermark.at(frames.upTo(at)).value);
}

/** The bounds of the finite lags in a stretch of processing time; reversed if there is none. */
function boundsIn(run: Run, log: NodeReader, stretch: Range): Range {
  const [{ peaks, troughs }, steps] = [stepsOf(log, run), indexesIn(run, log.watermark.frame, stretch)];
  const ends = stretch.map((at) => lagAt(run, log, at)).filter(Number.isFinite);
  const { least, most } = troughs.within(steps);
  return [Math.min(least, ...ends), Math.max(most, peaks.within(steps).most, ...ends)];
}

/** The lags that the Delay view must have room for: both extremes, and an even sample between. */
export function lagsOf(run: Run, node: GraphNode): number[] {
  if (!hasWatermark(run, node)) return [];
  const log = run.of(node);
  const sample = sampleOf([0, log.watermark.frame.length], 200).map(stepsOf(log, run).after);
  return [...boundsIn(run, log, clockRangeOf(run)), ...sample].filter(Number.isFinite);
}

export function lagIn(run: Run, node: GraphNode, { processing, width }: Lens): Lag[] {
  const [log, [start, end]] = [run.of(node), clockRangeOf(run)];
  const spacing = (SPACING * lengthOfRange(processing)) / width;
  const [from, to] = [Math.max(start, processing[0] - spacing), Math.min(end, processing[1] + spacing)];
  if (!hasWatermark(run, node) || from > to) return [];
  // On a grid of their own, so that a pan does not make the line shiver.
  const grid = sampleOf([Math.floor(from / spacing) + 1, Math.ceil(to / spacing)], Infinity);
  const instants = [from, ...grid.map((index) => index * spacing), to];
  const steps = indexesIn(run, log.watermark.frame, [from, to]);

  if (lengthOfRange(steps) * TOOTH > width) {
    return instants.map((at) => {
      const around = (share: number): number => Math.max(from, Math.min(to, at + share * spacing));
      const lags = [-0.4, -0.2, 0, 0.2, 0.4].map((share) => lagAt(run, log, around(share)));
      const lag = new Float64Array(lags).sort()[2]!;
      const [least, most] = Number.isFinite(lag)
        ? boundsIn(run, log, [around(-0.5), around(0.5)])
        : [lag, lag];
      return { at, lag, least, most };
    });
  }
  const { at, before, after } = stepsOf(log, run);
  const exactly = (when: number, lag: number): Lag => ({ at: when, lag, least: lag, most: lag });
  return [
    ...sampleOf(steps, Infinity).flatMap((step) =>
      [before, after].map((lag) => exactly(at(step), lag(step))),
    ),
    ...instants.map((when) => exactly(when, lagAt(run, log, when))),
  ].sort((a, b) => a.at - b.at);
}

/** A watermark node, with its delay. */
export interface WatermarkMaker {
  node: string;
  name: string;
  delay: number;
  /** The names of the other watermark nodes that the line depends on. With any, it need not follow the delay. */
  others: string[];
}

/** The watermark node that holds a node's watermark at a processing time; undefined unless it has a delay to set. */
export function makerAt(
  run: Run,
  { node: id, at }: { node: string; at: number },
): WatermarkMaker | undefined {
  const node = run.node(id);
  const maker = node && hasWatermark(run, node) && holderOf(run, node, run.frames.upTo(at)).node;
  if (!maker || !isBounded(maker)) return undefined;
  const clocks = run.graph.run.engine === 'spark' ? peersOf(maker) : maker === node ? [] : clocksOf(node);
  const others = clocks.filter((clock) => clock !== maker && makesWatermarks(clock));
  return {
    node: maker.id,
    name: maker.name,
    delay: maker.settings.delay,
    others: others.map(({ name }) => name),
  };
}
