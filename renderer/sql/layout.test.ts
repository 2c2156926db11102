import { expect, test } from 'vitest';
import { COLUMN, ROW } from '../canvas/card-size';
import { planLaidOut } from './layout';

/** Chains such as "a b c". A node's type is its first letter. `at` has columns and rows. */
function graph(chains, at = {}) {
  const lists = chains.map((chain) => chain.split(' '));
  const position = (id) => at[id] && { x: at[id][0] * COLUMN, y: at[id][1] * ROW };
  return {
    version: 1,
    nodes: [...new Set(lists.flat())].map((id) => ({ id, type: id[0], position: position(id) })),
    edges: lists.flatMap((ids) => ids.slice(1).map((to, index) => ({ from: ids[index], to }))),
  };
}

const placesAfter = (before, ...chains) =>
  Object.fromEntries(
    planLaidOut(before, graph(chains)).nodes.map(({ id, position }) => [
      id,
      position && [position.x / COLUMN, position.y / ROW],
    ]),
  );

const line = graph(['a b c'], { a: [0, 0], b: [1, 0], c: [2, 0] });

test('a renamed node keeps its place, and one that goes leaves the others where they are', () => {
  expect(placesAfter(line, 'a2 b2 c')).toEqual({ a2: [0, 0], b2: [1, 0], c: [2, 0] });
  expect(placesAfter(line, 'a c')).toEqual({ a: [0, 0], c: [2, 0] });
});

test('new nodes take a gap if there is one, and else push only what follows them', () => {
  const gapped = graph(['a c'], { a: [0, 0], c: [2, 0] });
  expect(placesAfter(gapped, 'a b c')).toEqual({ a: [0, 0], b: [1, 0], c: [2, 0] });
  expect(placesAfter(line, 'a b x y c')).toEqual({ a: [0, 0], b: [1, 0], x: [2, 0], y: [3, 0], c: [4, 0] });
});

test('a new table or branch gets a row of its own', () => {
  expect(placesAfter(line, 'a b j c', 't j')).toMatchObject({ t: [0, 1], j: [2, 0], c: [3, 0] });
  expect(placesAfter(line, 'a b c', 'b x y')).toMatchObject({ c: [2, 0], x: [2, 1], y: [3, 1] });
});

test('the next band of a wrapped graph stays', () => {
  const wrapped = graph(['a b c d'], { a: [0, 0], b: [1, 0], c: [0, 1], d: [1, 1] });
  expect(placesAfter(wrapped, 'a x b c d')).toEqual({
    a: [0, 0],
    x: [1, 0],
    b: [2, 0],
    c: [0, 1],
    d: [1, 1],
  });
});

test('another job is left to be tidied', () => {
  expect(placesAfter(line, 'a x y z')).toEqual({});
});
