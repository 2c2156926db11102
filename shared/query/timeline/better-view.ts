import type { Events } from '../../input/events';
import type { Run } from '../../trace/reader/run';
import { sampleOf, type View } from './viewport';

/** Up to this many rows, each one and its window can be told apart against both clocks. */
const FEW_ROWS = 150;
/** Of the run's length. Rows whose delays differ by less lie on one line against both clocks. */
const THIN = 0.04;

/** How much the delays of nine rows in ten differ. */
function spreadOf({ order, eventTimes, arrivalTimes }: Events): number {
  const rows = sampleOf([0, order.length], 2000).map((index) => order[index]!);
  const delays = new Float64Array(rows.map((row) => arrivalTimes[row]! - eventTimes[row]!)).sort();
  return delays[Math.floor(delays.length * 0.95)]! - delays[Math.floor(delays.length * 0.05)]!;
}

/** The view that says more. Only the largest source's rows decide, so that no edit of a node switches it. */
export function betterViewOf({ sources, graph }: Run): View {
  const [events] = [...sources.values()].sort((a, b) => b.order.length - a.order.length);
  // A batch job reads its rows at one instant, which leaves no processing time to spread them over.
  if (graph.run.engine === 'batch' || !events || events.order.length <= FEW_ROWS) return 'two-clocks';
  const { order, arrivalTimes } = events;
  return spreadOf(events) < THIN * (arrivalTimes[order.at(-1)!]! - arrivalTimes[order[0]!]!)
    ? 'delay'
    : 'two-clocks';
}
