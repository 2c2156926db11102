// Where each wire runs. React Flow's own paths know only their two ends, so they would pass behind cards.

import { nodeType } from '../../shared/nodes/types';
import { edgeKey, type Pipeline, type PipelineEdge } from '../../shared/schema/pipeline';
import { GAP, NODE_SIZE, PORTS, type Position } from './card-size';
import { labelAt, type Label } from './label-room';

export interface Route {
  /** From the output to the input, by right angles. */
  points: Position[];
  /** Where its count and its token go: on a level stretch that it shares with no other wire, if it has one. */
  label: Label;
}

const { width: WIDTH, height: HEIGHT } = NODE_SIZE;
/** How far from a card a wire turns, and how close to one it may pass. */
const STUB = 16;
const CLEARANCE = 6;
/** Between wires that run side by side. */
const LANE = { level: 12, upright: 6 };
const RADIUS = 8;

interface Ends {
  edge: PipelineEdge;
  /** From the output to where the wire is level with the right side of its card. */
  lead: Position[];
  start: Position;
  end: Position;
}

/** A level strip without a card. */
interface Channel {
  y: number;
  height: number;
}

/** By `edgeKey`, for a pipeline whose nodes all have a position. */
export function routesOf({ nodes, edges }: Pipeline): Map<string, Route> {
  const at = new Map(
    nodes.map(({ id, type, position }) => [id, { ...position!, sided: nodeType(type)?.inputs === 'sides' }]),
  );
  const cards = [...at.values()].sort((a, b) => a.y - b.y);
  const leaving = tally(edges.map(outputOf));
  const entering = tally(edges.map(inputOf));
  const routes = new Map<string, Route>();
  const tracks = new Tracks();
  const detours = new Map<number, { channel: Channel; wires: Ends[] }>();

  const labelled = ({ edge, start, end }: Ends, points: Position[], otherwise: Position): Route => {
    const [atStart, atEnd] = [
      leaving.get(outputOf(edge)) === 1,
      entering.get(inputOf(edge)) === 1 && !edge.input,
    ];
    const inset = start.y === end.y || end.x < start.x ? GAP.across / 2 : GAP.across / 2 - 7;
    if (atStart && !edge.output) return { points, label: labelAt({ x: start.x + inset, y: start.y }, cards) };
    return { points, label: labelAt(atEnd ? { x: end.x - inset, y: end.y } : otherwise, cards) };
  };

  for (const edge of edges) {
    const [from, to] = [at.get(edge.from), at.get(edge.to)];
    if (!from || !to) continue;
    const ends = endsOf(edge, from, to);
    const turnsEarly = leaving.get(outputOf(edge))! > 1 || !!edge.output;
    const ways = directWays(ends, turnsEarly);
    const missesCards = (way: Position[]): boolean => isClear(way, cards, [from, to]);
    const points =
      ways.find((way) => tracks.areFree(way, edge) && missesCards(way)) ?? ways.find(missesCards);
    if (points) {
      tracks.take(points, edge);
      const middle = { x: points.at(-2)!.x, y: (ends.start.y + ends.end.y) / 2 };
      const beside = { x: ends.end.x - GAP.across / 2, y: ends.end.y };
      routes.set(edgeKey(edge), labelled(ends, points, ends.start.y === ends.end.y ? beside : middle));
    } else {
      const channel = channelFor(ends, cards);
      detours.set(channel.y, { channel, wires: [...(detours.get(channel.y)?.wires ?? []), ends] });
    }
  }

  for (const { channel, wires } of detours.values()) {
    // The lowest output takes the inner turn and the top lane, so that wires which wrap together do not cross.
    const outputs = [
      ...new Set(wires.sort((a, b) => b.start.y - a.start.y).map(({ edge }) => outputOf(edge))),
    ];
    const pitch = Math.min(LANE.level, channel.height / (outputs.length + 1));
    const spread = Math.min(LANE.upright, (GAP.across - 2 * STUB) / outputs.length);
    for (const ends of wires) {
      const { edge, lead, start, end } = ends;
      const lane = outputs.indexOf(outputOf(edge));
      const y = channel.y + (lane - (outputs.length - 1) / 2) * pitch;
      const out = start.x + (end.x < start.x ? GAP.across - STUB : STUB) + lane * spread;
      const back = end.x - STUB - (outputs.length - 1 - lane) * spread;
      const turns = [
        { x: out, y: start.y },
        { x: out, y },
        { x: back, y },
        { x: back, y: end.y },
      ];
      routes.set(edgeKey(edge), labelled(ends, [...lead, ...turns, end], { x: (out + back) / 2, y }));
    }
  }
  return routes;
}

const outputOf = ({ from, output }: PipelineEdge): string => JSON.stringify([from, output]);
const inputOf = ({ to, input }: PipelineEdge): string => JSON.stringify([to, input]);

function tally(names: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

function endsOf(edge: PipelineEdge, from: Position, to: Position): Ends {
  const down = edge.input === 'left' || edge.input === 'right' ? PORTS[edge.input] : HEIGHT / 2;
  const end = { x: to.x, y: to.y + down };
  const start = { x: from.x + WIDTH, y: from.y + (edge.output ? HEIGHT + STUB : HEIGHT / 2) };
  const late = { x: from.x + PORTS.late, y: from.y + HEIGHT };
  return { edge, start, end, lead: edge.output ? [late, { x: late.x, y: start.y }] : [start] };
}

/** The ways with the fewest turns, the best first. */
function directWays({ edge, lead, start, end }: Ends, turnsEarly: boolean): Position[][] {
  const [port] = lead as [Position];
  const drops = edge.output && end.y > start.y && end.x > port.x + STUB;
  const ways = drops ? [[port, { x: port.x, y: end.y }, end]] : [];
  if (end.x < start.x) return ways;
  // Of two wires that come to a node's two inputs from one side, that to the farther input turns first.
  const isFarther = edge.input === (end.y > start.y ? 'right' : 'left');
  const middle = (start.x + end.x) / 2;
  const early = Math.min(middle, start.x + STUB - 2);
  const late = Math.max(middle, end.x - STUB - (isFarther ? LANE.upright : 0));
  const turns = (turnsEarly ? [early, late] : [late, early]).flatMap((x) => [
    x,
    x - LANE.upright,
    x + LANE.upright,
  ]);
  for (const x of turns)
    if (x >= start.x && x <= end.x) ways.push([...lead, { x, y: start.y }, { x, y: end.y }, end]);
  return ways;
}

/** The lines that wires run on. Only wires with an end in common may share one, or they would seem joined. */
class Tracks {
  readonly #taken = new Map<string, { from: number; to: number; edge: PipelineEdge }[]>();

  take(points: readonly Position[], edge: PipelineEdge): void {
    for (const { line, from, to } of segmentsOf(points))
      this.#taken.set(line, [...(this.#taken.get(line) ?? []), { from, to, edge }]);
  }

  areFree(points: readonly Position[], edge: PipelineEdge): boolean {
    return segmentsOf(points).every(({ line, from, to }) =>
      (this.#taken.get(line) ?? []).every(
        (other) =>
          other.to < from ||
          other.from > to ||
          outputOf(other.edge) === outputOf(edge) ||
          inputOf(other.edge) === inputOf(edge),
      ),
    );
  }
}

function segmentsOf(points: readonly Position[]): { line: string; from: number; to: number }[] {
  return points.slice(1).map((b, index) => {
    const a = points[index]!;
    const [line, along] = a.y === b.y ? [`y${a.y}`, 'x' as const] : [`x${a.x}`, 'y' as const];
    return { line, from: Math.min(a[along], b[along]), to: Math.max(a[along], b[along]) };
  });
}

function isClear(points: readonly Position[], cards: readonly Position[], own: readonly Position[]): boolean {
  return points.slice(1).every((b, index) => {
    const a = points[index]!;
    return cards.every(
      (card) =>
        Math.max(a.x, b.x) <= card.x - CLEARANCE ||
        Math.min(a.x, b.x) >= card.x + WIDTH + CLEARANCE ||
        Math.max(a.y, b.y) <= card.y - CLEARANCE ||
        Math.min(a.y, b.y) >= card.y + HEIGHT + CLEARANCE ||
        own.includes(card),
    );
  });
}

/** The channel that makes the shortest way, and of those the widest. `cards` are from the top down. */
function channelFor({ start, end }: Ends, cards: readonly Position[]): Channel {
  const [left, right] = [Math.min(start.x, end.x) - STUB, Math.max(start.x, end.x) + STUB];
  const between = cards.filter(({ x }) => x < right && x + WIDTH > left);
  const channels: Channel[] = [];
  let floor = between[0]!.y - GAP.down;
  for (const top of [...between.map(({ y }) => y), between.at(-1)!.y + HEIGHT + GAP.down]) {
    if (top - floor > 2 * CLEARANCE) channels.push({ y: (floor + top) / 2, height: top - floor });
    floor = top + HEIGHT;
  }
  const length = ({ y }: Channel): number => Math.abs(y - start.y) + Math.abs(y - end.y);
  return channels.sort((a, b) => length(a) - length(b) || b.height - a.height)[0]!;
}

/** An SVG path through the points, with round corners. */
export function pathThrough(points: readonly Position[]): string {
  const distance = (a: Position, b: Position): number => Math.hypot(b.x - a.x, b.y - a.y);
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${point.x} ${point.y}`;
    const radius = Math.min(RADIUS, distance(before, point) / 2, distance(point, after) / 2);
    const towards = ({ x, y }: Position): string =>
      `${point.x + Math.sign(x - point.x) * radius} ${point.y + Math.sign(y - point.y) * radius}`;
    return `L${towards(before)}Q${point.x} ${point.y} ${towards(after)}`;
  });
  return steps.join('');
}
