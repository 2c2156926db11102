import { firstIndex } from '../../base/search';
import { shorten } from '../../base/words';
import type { GraphNode } from '../../schema/graph';
import { ints, type Column } from '../../trace/column';
import { Fate, isLate } from '../../trace/decisions';
import { firstReadOf } from '../../trace/reader/reads';
import type { Run } from '../../trace/reader/run';
import { keyOfReceived, keyTest, perKey } from './keys';
import { laneFinder } from './lanes';
import { isEditable } from './row-edits';
import {
  everyNth,
  indexesIn,
  lengthOfRange,
  strideFor,
  type Lens,
  type Range,
  type Viewport,
} from './viewport';

/** Past this many rows in view, those on time become density cells. */
const MOST_DOTS = 1500;
/** Density is estimated from at most this many rows, so it costs the same on any run. */
const SAMPLE = 10_000;
/** In pixels. Of the late or dropped rows in one cell, one is drawn. */
const CELL = 4;
const CROWD = 7;

/** A record as a node took it. */
export interface Dot {
  time: number;
  at: number;
  frame: number;
  record: number;
  fate: Fate;
  /** Its key. */
  label: string;
  /** Whether it came by the right input of a join or an enrichment. */
  right: boolean;
  /** Whether it was read before a crash too. */
  reread: boolean;
  /** Whether it is a row of the pipeline file itself, and so can be dragged. */
  editable: boolean;
  /** An index into the node's lanes; -1 if it is in none. */
  lane: number;
}

/** Rows by cell, row after row from the bottom left of `of`. */
export interface Density {
  of: Viewport;
  columns: number;
  counts: Uint16Array;
}

export interface Dots {
  dots: Dot[];
  density?: Density;
  /** For each lane of a dense picture, the event times at which it has rows. */
  laneTimes: number[][];
}

/** Some of a node's receptions, with what a scan of them needs side by side. */
interface Points {
  index: Int32Array;
  time: Float64Array;
  at: Float64Array;
  lane: Int16Array;
}

function pointsOf(run: Run, node: GraphNode, indexes: readonly number[]): Points {
  const { received } = run.of(node);
  const laneOf = laneFinder(run, node);
  const { length } = indexes;
  const points = {
    index: Int32Array.from(indexes),
    time: new Float64Array(length),
    at: new Float64Array(length),
    lane: new Int16Array(length),
  };
  for (let place = 0; place < length; place++) {
    const record = received.record.at(indexes[place]!);
    points.time[place] = run.records.time(record);
    points.at[place] = run.frames.at.at(received.frame.at(indexes[place]!));
    points.lane[place] = laneOf(record);
  }
  return points;
}

interface Receptions {
  /** Those of the key, if one is asked for. */
  own?: { index: Column; frame: Column };
  late: Points;
  /** By stride, a sample of them all, for the wide views in which a pan would otherwise touch memory all over. */
  samples: Map<number, Points>;
}

const receptionsOf = perKey((run, node, key): Receptions => {
  const log = run.of(node);
  const [own, wanted] = [key === undefined ? undefined : { index: ints(), frame: ints() }, keyTest(run, key)];
  const late: number[] = [];
  const fates = log.received.fate.view();
  for (let index = 0; index < fates.length; index++) {
    if (own) {
      if (!wanted(keyOfReceived(run, log, index))) continue;
      own.index.push(index);
      own.frame.push(log.received.frame.at(index));
    }
    if (isLate(fates[index]!)) late.push(index);
  }
  return { own, late: pointsOf(run, node, late), samples: new Map() };
});

/** The places, among some points, of those in view. */
function inView(
  { time, at }: Points,
  { event: [left, right], processing: [bottom, top] }: Viewport,
): number[] {
  const places: number[] = [];
  for (let place = firstIndex(0, at.length, (each) => at[each]! >= bottom); at[place]! <= top; place++) {
    if (time[place]! >= left && time[place]! <= right) places.push(place);
  }
  return places;
}

export function dotsOf(run: Run, node: GraphNode, lens: Lens, key: string | undefined): Dots {
  const { received } = run.of(node);
  const { own, late, samples } = receptionsOf(run, node, key);
  const { frame: frames } = own ?? received;
  const pointsIn = (range: Range, stride: number): Points =>
    pointsOf(
      run,
      node,
      everyNth(range, stride).map((place) => own?.index.at(place) ?? place),
    );
  const dotsAt = (points: Points, places: Iterable<number>): Dot[] =>
    Array.from(places, (place) => describeDot(run, node, points.index[place]!, points.lane[place]!));

  const range = indexesIn(run, frames, lens.processing);
  const stride = strideFor(range, SAMPLE);
  if (!samples.has(stride) && frames.length / stride <= 4 * SAMPLE)
    samples.set(stride, pointsIn([0, frames.length], stride));
  const sample = samples.get(stride) ?? pointsIn(range, stride);
  const places = inView(sample, lens);
  if (places.length * stride <= MOST_DOTS) {
    const all = stride === 1 ? sample : pointsIn(range, 1);
    const exact = inView(all, lens);
    if (exact.length <= 2 * MOST_DOTS) return { dots: dotsAt(all, exact), laneTimes: [] };
  }

  const [[left], [bottom]] = [lens.event, lens.processing];
  const [timePerPixel, atPerPixel] = [
    lengthOfRange(lens.event) / lens.width,
    lengthOfRange(lens.processing) / lens.height,
  ];
  const [columns, rows] = [lens.width, lens.height].map((pixels) => Math.floor(pixels / CELL) + 1) as [
    number,
    number,
  ];
  const cellOf = ({ time, at }: Points, place: number, size: number): number =>
    Math.floor((at[place]! - bottom) / atPerPixel / size) * columns +
    Math.floor((time[place]! - left) / timePerPixel / size);

  const counts = new Uint16Array(columns * rows);
  const lanes: Set<number>[] = [];
  for (const place of places) {
    const [cell, lane] = [cellOf(sample, place, CELL), sample.lane[place]!];
    counts[cell]!++;
    if (lane >= 0) (lanes[lane] ??= new Set()).add(cell % columns);
  }
  // Late rows are never sampled: wherever there is one, one shows, and a dropped one before any other.
  const shown = new Map<number, number>();
  for (const place of inView(late, lens)) {
    const cell = cellOf(late, place, CROWD);
    if (!shown.has(cell) || received.fate.at(late.index[place]!) === Fate.Dropped) shown.set(cell, place);
  }
  const of: Viewport = {
    event: [left, left + columns * CELL * timePerPixel],
    processing: [bottom, bottom + rows * CELL * atPerPixel],
  };
  const laneTimes = Array.from(lanes, (lane) =>
    Array.from(lane ?? [], (column) => left + column * CELL * timePerPixel),
  );
  return { dots: dotsAt(late, shown.values()), density: { of, columns, counts }, laneTimes };
}

function describeDot(run: Run, node: GraphNode, index: number, lane: number): Dot {
  const log = run.of(node);
  const [record, frame] = [log.received.record.at(index), log.received.frame.at(index)];
  const origin = run.records.origin(record);
  const source = run.records.sourceOf(origin);
  return {
    time: run.records.time(record),
    at: run.frames.at.at(frame),
    frame,
    record,
    fate: log.received.fate.at(index) as Fate,
    label: shorten(run.keys.text(keyOfReceived(run, log, index)), 24),
    right: node.type.inputs === 'sides' && log.received.input.at(index) === 1,
    reread:
      source !== undefined &&
      run.attempts.length > 1 &&
      firstReadOf(run, origin) < run.attemptAt(frame).started,
    editable: source !== undefined && isEditable(run.graph.nodes[source.node]!),
    lane,
  };
}
