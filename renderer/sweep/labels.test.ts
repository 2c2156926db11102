import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelsFor } from './labels';

const room = { x: 0, y: 0, width: 400, height: 200 };
const texts = (dots) => labelsFor(dots, room).map(({ text }) => text);

test('values that give the same point share its label', () => {
  const pile = (names) => names.map((name) => ({ x: 100, y: 100, name, current: name === '5s' }));
  expect(texts([...pile(['0s', '1s', '5s']), { x: 300, y: 150, name: '1m' }])).toEqual(['0s, 1s, 5s', '1m']);
  expect(texts(pile(['0s', '1s', '2s', '3s', '4s', '5s']))).toEqual(['5s and 5 more']);
});

test('the dot nearest to a label, or to the start of its leader, is one that it names', () => {
  const spot = fc.record({ x: fc.integer({ min: 100, max: 180 }), y: fc.integer({ min: 80, max: 120 }) });
  fc.assert(
    fc.property(fc.array(spot, { minLength: 1, maxLength: 5 }), (spots) => {
      const dots = spots.map((each, index) => ({ ...each, name: `v${index}` }));
      const labels = labelsFor(dots, room);
      expect(labels.length).toBeGreaterThan(0);
      for (const { text, leader, x, y, width, height } of labels) {
        const nearestTo = (dot) =>
          leader?.[0] ?? {
            x: Math.min(Math.max(dot.x, x), x + width),
            y: Math.min(Math.max(dot.y, y), y + height),
          };
        const gap = (dot) => Math.hypot(nearestTo(dot).x - dot.x, nearestTo(dot).y - dot.y);
        const nearest = dots.reduce((best, dot) => (gap(dot) < gap(best) ? dot : best));
        const named = dots.find(({ name }) => text.startsWith(name));
        // A dot that lies on the named one is part of its pile.
        expect(Math.hypot(nearest.x - named.x, nearest.y - named.y)).toBeLessThan(11);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
