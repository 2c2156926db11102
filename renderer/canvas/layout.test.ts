import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edgeKey } from '../../shared/schema/pipeline';
import { largePipeline } from '../../shared/testing/large-pipeline';
import { chain } from '../../shared/testing/pipelines';
import { COLUMN, NODE_SIZE } from './card-size';
import { boundsOf, boundsOfGraph, fitted, keepingUp, READABLE, revealing } from './framing';
import { placed, placeNear, withNodeOn } from './layout';
import { routesOf } from './routes';
import { tidied } from './tidy';

const { width, height } = NODE_SIZE;
/** Design at 1280×720. */
const room = { x: 14, y: 46, width: 770, height: 443 };

const line = (length) => chain(Array.from({ length }, (_, index) => ({ id: `n${index}`, type: 'map' })));
const positions = ({ nodes }) => nodes.map(({ position }) => position);
const rows = (pipeline) => new Set(positions(pipeline).map(({ y }) => y)).size;

const covered = (pipeline) =>
  positions(pipeline).filter((a, index, all) =>
    all.slice(0, index).some((b) => Math.abs(a.x - b.x) < width && Math.abs(a.y - b.y) < height),
  );

/** The wires that pass behind a card. */
function hidden(pipeline) {
  const crosses = (a, b) => (card) =>
    Math.max(a.x, b.x) > card.x &&
    Math.min(a.x, b.x) < card.x + width &&
    Math.max(a.y, b.y) > card.y &&
    Math.min(a.y, b.y) < card.y + height;
  return [...routesOf(pipeline)]
    .filter(([, { points }]) =>
      points.slice(1).some((b, at) => positions(pipeline).some(crosses(points[at], b))),
    )
    .map(([key]) => key);
}

const anyGraph = fc
  .array(
    fc.record({ back: fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { maxLength: 2 }), late: fc.boolean() }),
    {
      maxLength: 40,
      size: 'max',
    },
  )
  .map((steps) => ({
    version: 1,
    nodes: steps.map((_, index) => ({ id: `n${index}`, type: 'window' })),
    edges: steps.flatMap(({ back, late }, to) =>
      back
        .filter((by) => by <= to)
        .map((by) => ({ from: `n${to - by}`, to: `n${to}`, ...(late && { output: 'late' }) })),
    ),
  }));

test('a short line stays a line, and a long one wraps', () => {
  expect([6, 10, 30].map((length) => rows(tidied(line(length))))).toEqual([1, 2, 5]);
});

test.each([
  ['a line', line(30)],
  ['three sources', largePipeline()],
])('30 tidied nodes fit a small window at a zoom that can be read: %s', (_, pipeline) => {
  expect(fitted(boundsOfGraph(tidied(pipeline)), room, 0).zoom).toBeGreaterThan(READABLE);
});

test('in any tidied graph no card covers another or a wire, and a second Tidy moves nothing', () => {
  fc.assert(
    fc.property(anyGraph, (graph) => {
      const tidy = tidied(graph);
      expect(covered(tidy)).toEqual([]);
      expect([...routesOf(tidy).keys()].sort()).toEqual(graph.edges.map(edgeKey).sort());
      expect(hidden(tidy)).toEqual([]);
      expect(tidied(tidy)).toEqual(tidy);
    }),
  );
});

test('a cycle, a loop and an edge to no node are still laid out', () => {
  const edges = [
    ...line(12).edges,
    { from: 'n11', to: 'n0' },
    { from: 'n3', to: 'n3' },
    { from: 'n3', to: 'gone' },
  ];
  const tidy = tidied({ ...line(12), edges });
  expect(covered(tidy)).toEqual([]);
  expect(routesOf(tidy).size).toBe(13);
});

test('saved positions are kept, however long the line', () => {
  const saved = {
    ...line(30),
    nodes: line(30).nodes.map((node, at) => ({ ...node, position: { x: at * 200, y: 7 } })),
  };
  expect(placed(saved)).toBe(saved);
});

test('a node put on any wire of a wrapped graph covers none, and widens it by a column at most', () => {
  const tidy = tidied(largePipeline());
  for (const edge of tidy.edges) {
    const nodes = [...tidy.nodes, { id: 'new', type: 'map', position: { x: 0, y: 0 } }];
    const after = withNodeOn({ ...tidy, nodes }, 'new', [edge]);
    expect(covered(after)).toEqual([]);
    expect(boundsOf(positions(after)).width).toBeLessThanOrEqual(boundsOf(positions(tidy)).width + COLUMN);
  }
});

test('a new node joins a row or a column that is near, and covers no other', () => {
  const nodes = [{ id: 'a', type: 'map', position: { x: 5, y: 5 } }];
  expect(placeNear(nodes, { x: 180, y: 30 })).toEqual({ x: 201, y: 5 });
  expect(placeNear(nodes, { x: 500.4, y: 400 })).toEqual({ x: 500, y: 400 });
  expect(placeNear(nodes, { x: 20, y: 20 })).toEqual({ x: 5, y: 147 });
});

test('the view pans only as far as it must, and keeps its zoom', () => {
  const view = { x: 0, y: 0, zoom: 2 };
  expect(revealing(view, { x: 100, y: 100, ...NODE_SIZE }, room)).toBe(view);
  expect(revealing(view, { x: 300, y: 100, ...NODE_SIZE }, room)).toEqual({ x: -104, y: 0, zoom: 2 });
  expect(revealing(view, { x: 100, y: -50, ...NODE_SIZE }, room)).toEqual({ x: 0, y: 146, zoom: 2 });
  expect(revealing(view, { x: -900, y: -900, width: 2000, height: 2000 }, room)).toBe(view);
});

test('the app zooms out for a graph that grows, but never in, nor past what can be read', () => {
  const view = { x: 14, y: 46, zoom: 0.8 };
  const zooms = [500, 1540, 9000].map(
    (wide) => keepingUp(view, { x: 0, y: 0, width: wide, height }, room).zoom,
  );
  expect(zooms).toEqual([0.8, 0.5, READABLE]);
});
