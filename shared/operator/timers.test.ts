import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/arbitraries';
import { Timers } from './timers';

function fired(timers, limit, meanwhile = () => {}) {
  const all = [];
  timers.fireUpTo(limit, (time, owner) => {
    all.push([time, owner]);
    meanwhile(time, owner);
  });
  return all;
}

test('timers fire as a plain sorted list would have them, whatever is set and deleted', () => {
  const step = fc.tuple(fc.constantFrom('set', 'set', 'delete', 'fire'), fc.nat(5), fc.nat(3));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const timers = new Timers();
      let plain = [];
      for (const [action, time, owner] of [...steps, ['fire', Infinity]]) {
        const others = plain.filter((each) => each[0] !== time || each[1] !== owner);
        if (action === 'fire') {
          expect(fired(timers, time)).toEqual(
            plain.filter(([due]) => due <= time).toSorted((a, b) => a[0] - b[0]),
          );
          plain = plain.filter(([due]) => due > time);
          continue;
        }
        timers[action](time, owner);
        if (action === 'delete') plain = others;
        else if (others.length === plain.length) plain.push([time, owner]);
      }
      expect(timers.next).toBeUndefined();
    }),
    SEEDED,
  );
});

test('a timer may set and delete others as it fires', () => {
  const timers = new Timers();
  for (const owner of [1, 2, 3]) timers.set(10, owner);
  const all = fired(timers, 20, (_time, owner) => {
    if (owner !== 1) return;
    timers.delete(10, 2);
    timers.set(15, 4);
    timers.set(25, 5);
  });
  expect(all).toEqual([
    [10, 1],
    [10, 3],
    [15, 4],
  ]);
  expect(timers.next).toBe(25);
});
