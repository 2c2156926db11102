import { shorten } from '../base/words';
import type { GraphNode } from '../model/graph';
import { Column, ints, times } from '../trace/column';
import { firstReadOf } from '../trace/lineage';
import { Fate } from '../trace/node-log';
import { Run } from '../trace/run';
import { keyOfTaken, keyTest, perKey } from './keys';
import { laneFinder } from './lanes';
import { isEditable } from './row-edits';
import { indexesIn, lengthOfRange, sampleOf, type Lens, type Viewport } from './viewport';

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

/** Some of a node's takes, with what a scan of them needs side by side. */
interface Takes {
  index: Column;
  frame: Column;
  time: Column;
}

const emptyTakes = (): Takes => ({ index: ints(), frame: ints(), time: times() });

/** Those of the key, if one is asked for, and those that were late. */
const takesOf = perKey((run, node, key): { own?: Takes; late: Takes } => {
  const log = run.logs[node.index]!;
  const [own, late, wanted] = [key === undefined ? undefined : emptyTakes(), emptyTakes(), keyTest(run, key)];
  const add = (takes: Takes, index: number): void => {
    takes.index.push(index);
    takes.frame.push(log.taken.frame.at(index));
    takes.time.push(run.records.time(log.taken.record.at(index)));
  };
  const fates = log.taken.fate.view();
  for (let index = 0; index < fates.length; index++) {
    if (own && !wanted(keyOfTaken(run, log, index))) continue;
    if (own) add(own, index);
    if (fates[index]! >= Fate.Late && fates[index]! <= Fate.Dropped) add(late, index);
  }
  return { own, late };
});

export function dotsOf(run: Run, node: GraphNode, lens: Lens, key: string | undefined): Dots {
  const log = run.logs[node.index]!;
  const { own, late } = takesOf(run, node, key);
  const laneOf = laneFinder(run, node);
  const [left, right] = lens.event;
  const across = (time: number, cell: number): number =>
    Math.floor(((time - left) / (right - left)) * (lens.width / cell));
  const up = (frame: number, cell: number): number =>
    Math.floor(
      ((run.frames.at.at(frame) - lens.processing[0]) / lengthOfRange(lens.processing)) *
        (lens.height / cell),
    );
  const timeAt = (index: number): number => run.records.time(log.taken.record.at(index));
  const dotAt = (index: number): Dot => describeDot(run, node, index, laneOf);

  const range = indexesIn(run, (own ?? log.taken).frame, lens.processing);
  const inView = (most: number): number[] =>
    sampleOf(range, most)
      .map((at) => own?.index.at(at) ?? at)
      .filter((index) => timeAt(index) >= left && timeAt(index) <= right);
  const sample = inView(SAMPLE);
  if (sample.length * Math.max(1, lengthOfRange(range) / SAMPLE) <= MOST_DOTS) {
    return { dots: (lengthOfRange(range) > SAMPLE ? inView(Infinity) : sample).map(dotAt), laneTimes: [] };
  }

  const columns = Math.floor(lens.width / CELL) + 1;
  const counts = new Uint16Array(columns * (Math.floor(lens.height / CELL) + 1));
  const lanes: Map<number, number>[] = [];
  for (const index of sample) {
    const [time, lane] = [timeAt(index), laneOf(log.taken.record.at(index))];
    counts[up(log.taken.frame.at(index), CELL) * columns + across(time, CELL)]!++;
    if (lane >= 0) (lanes[lane] ??= new Map()).set(across(time, CELL), time);
  }
  // Late rows are never sampled: wherever there is one, one shows, and a dropped one before any other.
  const shown = new Map<number, number>();
  const [first, end] = indexesIn(run, late.frame, lens.processing);
  for (let at = first; at < end; at++) {
    const [time, index] = [late.time.at(at), late.index.at(at)];
    if (time < left || time > right) continue;
    const cell = up(late.frame.at(at), CROWD) * columns + across(time, CROWD);
    if (log.taken.fate.at(index) === Fate.Dropped || !shown.has(cell)) shown.set(cell, index);
  }
  const of: Viewport = {
    event: [left, left + (lengthOfRange(lens.event) * columns * CELL) / lens.width],
    processing: [
      lens.processing[0],
      lens.processing[0] + (lengthOfRange(lens.processing) * (counts.length / columns) * CELL) / lens.height,
    ],
  };
  return {
    dots: [...shown.values()].map(dotAt),
    density: { of, columns, counts },
    laneTimes: Array.from(lanes, (lane) => [...(lane?.values() ?? [])]),
  };
}

function describeDot(run: Run, node: GraphNode, index: number, laneOf: (record: number) => number): Dot {
  const log = run.logs[node.index]!;
  const [record, frame] = [log.taken.record.at(index), log.taken.frame.at(index)];
  const origin = run.records.origin(record);
  const source = run.records.sourceOf(origin);
  return {
    time: run.records.time(record),
    at: run.frames.at.at(frame),
    frame,
    record,
    fate: log.taken.fate.at(index) as Fate,
    label: shorten(run.keys.text(keyOfTaken(run, log, index)), 24),
    right: node.type.inputs === 'sides' && log.taken.input.at(index) === 1,
    reread:
      source !== undefined &&
      run.attempts.length > 1 &&
      firstReadOf(run, origin) < run.attemptAt(frame).started,
    editable: source !== undefined && isEditable(run.graph.nodes[source.node]!),
    lane: laneOf(record),
  };
}
