import { expect, test } from 'vitest';
import { timesReached } from './fast-clocks';

test.each([
  ['one that is ahead of those that follow', [0, 10, 900, 30, 40], [0, 10, 10, 30, 40]],
  ['one that they soon catch up with', [0, 10, 50, 30, 40, 50, 60], [0, 10, 10, 30, 40, 50, 60]],
  ['a run that is ahead', [0, 900, 910, 30, 40, 50], [0, 0, 0, 30, 40, 50]],
  ['one that is ahead of the last', [0, 10, 900, 30], [0, 10, 10, 30]],
  ['a first one that is ahead', [900, 10, 20], [-Infinity, 10, 20]],
  ['a quiet spell', [0, 10, 900, 910], [0, 10, 900, 910]],
  ['a late one after a quiet spell', [0, 900, 500, 910, 920], [0, 900, 900, 910, 920]],
  ['late ones', [50, 60, 70, 80, 1, 2, 3, 90], [50, 60, 70, 80, 80, 80, 80, 90]],
])('the time that a partition has reached, with %s', (_, seconds, reached) => {
  expect(timesReached(seconds.map((second) => second * 1000))).toEqual(
    reached.map((second) => second * 1000),
  );
});
