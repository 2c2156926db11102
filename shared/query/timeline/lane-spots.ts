import type { GraphNode } from '../../schema/graph';
import { ints, type Column } from '../../trace/column';
import { isLate } from '../../trace/decisions';
import type { Run } from '../../trace/reader/run';
import { perKey } from './keys';
import { laneFinder } from './lanes';
import { projectionOf } from './projection';
import { Rows, rowsOf } from './rows';
import { isInView, slicesIn, strideFor, type Lens, type Spot } from './viewport';

/** In pixels: a lane has at most one mark in each such stretch. */
const SPACING = 7;
/** About how many rows are read of each slice of processing time. */
const SAMPLE = 16;

/** The rows on time of each lane. The late ones are dots. */
const rowsByLane = perKey((run, node, key): (Rows | undefined)[] => {
  const [{ all }, { received }, laneOf] = [rowsOf(run, node, key), run.of(node), laneFinder(run, node)];
  const lanes: Column[] = [];
  for (let place = 0; place < all.length; place++) {
    const index = all.index(place);
    const lane = isLate(received.fate.at(index)) ? -1 : laneOf(received.record.at(index));
    if (lane >= 0) (lanes[lane] ??= ints()).push(index);
  }
  return lanes.map((indexes) => new Rows(run, node, indexes));
});

/** Where a lane of a dense picture has rows. It is sampled alone, so a busy lane never makes a quiet one look silent. */
export function laneSpotsOf(
  run: Run,
  node: GraphNode,
  lens: Lens,
  key: string | undefined,
  lane: number,
): Spot[] {
  const rows = rowsByLane(run, node, key)[lane];
  if (!rows) return [];
  const projection = projectionOf(lens);
  const spots = new Map<number, Spot>();
  for (const slice of slicesIn(run, rows.frame, lens, SPACING)) {
    const stride = strideFor(slice, SAMPLE);
    const ats = rows.sample.at(slice, stride);
    rows.sample.time(slice, stride).forEach((time, nth) => {
      const cell = Math.floor(projection.x(time, ats[nth]!) / SPACING);
      if (isInView(time, lens) && !spots.has(cell)) spots.set(cell, { time, at: ats[nth]! });
    });
  }
  return [...spots.values()];
}
