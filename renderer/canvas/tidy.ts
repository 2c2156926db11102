import { Graph, layout } from '@dagrejs/dagre';
import { groupBy } from '../../shared/base/group-by';
import type { Pipeline, PipelineEdge } from '../../shared/schema/pipeline';
import type { Size } from '../ui/use-size';
import { COLUMN, GAP, NODE_SIZE, ROW, type Position } from './card-size';
import { READABLE } from './framing';

type Places = Map<string, Position>;

/** What Design has on a small laptop. It is fixed, so that a pipeline tidies alike in every window. */
const PAGE = { width: 770, height: 460 };
/** A graph that fits the page at this zoom is easier to follow unwrapped. */
const ROOMY = 0.58;
/** A zoom past this is not worth another band, for which Split has no room. */
const AMPLE = 0.75;
const COLUMNS = { fewest: 4, most: 30 };
/** Between two bands, for the wires that go back to the left. */
const GUTTER = 28;
/** A wire from one band to another is as bad as this much more height. */
const CUT_COST = 24;

/** Every node placed anew, flowing left to right. A long graph wraps into bands, like lines of text. */
export function tidied(pipeline: Pipeline): Pipeline {
  const ids = new Set(pipeline.nodes.map(({ id }) => id));
  const edges = pipeline.edges.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const plain = layered([...ids], edges);
  const best =
    zoomOf(plain) >= ROOMY
      ? plain
      : wrappings(columnsOf(plain), edges).reduce((a, b) => (zoomOf(b) > zoomOf(a) * 1.05 ? b : a), plain);
  return { ...pipeline, nodes: pipeline.nodes.map((node) => ({ ...node, position: best.get(node.id)! })) };
}

/** Whether a graph is too long to be read whole, and flat enough that to wrap it would help. */
export function isStrungOut({ width, height }: Size): boolean {
  return PAGE.width / width < READABLE && width > 3 * height;
}

function layered(ids: readonly string[], edges: readonly PipelineEdge[]): Places {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: GAP.across, nodesep: GAP.down });
  // Dagre takes some names for its own, so it gets numbers.
  const numbers = new Map(ids.map((id, index) => [id, `n${index}`]));
  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE });
  for (const { from, to, output } of edges)
    graph.setEdge(numbers.get(from)!, numbers.get(to)!, { weight: output ? 1 : 4 });
  layout(graph, { disableOptimalOrderHeuristic: true });
  return new Map(
    ids.map((id) => {
      const { x, y } = graph.node(numbers.get(id)!) as Position;
      return [id, { x: Math.round(x - NODE_SIZE.width / 2), y: Math.round(y - NODE_SIZE.height / 2) }];
    }),
  );
}

function zoomOf(places: Places): number {
  const reach = (axis: keyof Position): number => Math.max(0, ...[...places.values()].map((at) => at[axis]));
  return Math.min(
    AMPLE,
    PAGE.width / (reach('x') + NODE_SIZE.width),
    PAGE.height / (reach('y') + NODE_SIZE.height),
  );
}

/** From left to right, each from the top down. */
function columnsOf(places: Places): string[][] {
  const sorted = [...places].sort(([, a], [, b]) => a.x - b.x || a.y - b.y);
  return [...groupBy(sorted, ([, { x }]) => x).values()].map((column) => column.map(([id]) => id));
}

/** Some neighbouring columns, set on a grid of their own. */
interface Band {
  places: Places;
  height: number;
  /** Its height, and the price of the wires that enter it. */
  cost: number;
}

/** A node stays in the row of its highest feeder if it can, so that a chain is a straight line. */
function bandOf(columns: readonly string[][], feeders: ReadonlyMap<string, string[]>): Band {
  const places: Places = new Map();
  let [height, cuts] = [0, 0];
  for (const [index, column] of columns.entries()) {
    let free = 0;
    for (const id of column) {
      const own = feeders.get(id) ?? [];
      const rows = own.flatMap((feeder) => places.get(feeder)?.y ?? []);
      const y = Math.max(free, rows.length > 0 ? Math.min(...rows) : 0);
      places.set(id, { x: index * COLUMN, y });
      free = y + ROW;
      cuts += own.length - rows.length;
    }
    height = Math.max(height, free + GUTTER);
  }
  straighten(columns, feeders, places);
  return { places, height, cost: height + cuts * CUT_COST };
}

/** Where branches have pushed a node down, its feeders follow it, as far as there is room. */
function straighten(
  columns: readonly string[][],
  feeders: ReadonlyMap<string, string[]>,
  places: Places,
): void {
  const highestFed = new Map<string, number>();
  for (const column of columns.toReversed()) {
    let lowest = Infinity;
    for (const id of column.toReversed()) {
      const place = places.get(id)!;
      place.y = Math.max(place.y, Math.min(lowest, highestFed.get(id) ?? 0));
      lowest = place.y - ROW;
      for (const feeder of feeders.get(id) ?? [])
        highestFed.set(feeder, Math.min(place.y, highestFed.get(feeder) ?? Infinity));
    }
  }
}

/** For each width, the widest first, the bands that cost least. */
function wrappings(columns: readonly string[][], edges: readonly PipelineEdge[]): Places[] {
  const feeders = new Map(
    [...groupBy(edges, ({ to }) => to)].map(([to, own]) => [to, own.map(({ from }) => from)]),
  );
  const most = Math.min(columns.length, COLUMNS.most);
  /** For each column, the bands that end with it, the narrowest first. */
  const endingAt = columns.map((_, last) =>
    Array.from({ length: Math.min(most, last + 1) }, (_band, back) =>
      bandOf(columns.slice(last - back, last + 1), feeders),
    ),
  );
  const found: Places[] = [];
  for (let width = most; width >= Math.min(most, COLUMNS.fewest); width--) {
    /** By the number of columns that are set. */
    const cheapest = [{ cost: 0, bands: [] as Band[] }];
    for (const [last, bands] of endingAt.entries()) {
      const ways = bands.slice(0, width).map((band, back) => ({ band, before: cheapest[last - back]! }));
      const costOf = ({ band, before }: (typeof ways)[number]): number => before.cost + band.cost;
      const best = ways.reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
      cheapest.push({ cost: costOf(best), bands: [...best.before.bands, best.band] });
    }
    found.push(stacked(cheapest.at(-1)!.bands));
  }
  return found;
}

function stacked(bands: readonly Band[]): Places {
  const all: Places = new Map();
  let top = 0;
  for (const { places, height } of bands) {
    for (const [id, { x, y }] of places) all.set(id, { x, y: top + y });
    top += height;
  }
  return all;
}
