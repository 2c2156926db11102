import { expect, test } from 'vitest';
import { timesReached } from './fast-clocks';
import { newestShares } from './range';

const FAR_AHEAD = Date.UTC(2999, 0);

test.each([
  ['a busy partition gives more', [[1, 2, 3, 4, 5], [0, 4], []], 3, [2, 1, 0]],
  [
    'equal times are shared out',
    [
      [7, 7, 7],
      [7, 7, 7],
    ],
    4,
    [2, 2],
  ],
  [
    'a late message at the end hides nothing before it',
    [
      [8, 9, 0],
      [1, 2, 3],
    ],
    3,
    [3, 0],
  ],
  [
    'a message from the future wins nothing for those after it',
    [
      [FAR_AHEAD, 1, 2],
      [3, 4],
    ],
    2,
    [0, 2],
  ],
  [
    'a topic that is all in the future keeps its order',
    [
      [FAR_AHEAD, FAR_AHEAD + 1],
      [FAR_AHEAD + 2, FAR_AHEAD + 3],
    ],
    2,
    [0, 2],
  ],
  ['there may be fewer than wanted', [[1], [2]], 5, [1, 1]],
])('of the newest messages, %s', (_, timestamps, wanted, shares) => {
  expect(newestShares(timestamps.map(timesReached), wanted)).toEqual(shares);
});
