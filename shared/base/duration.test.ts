import { expect, test } from 'vitest';
import { readSettings } from '../schema/read-settings';
import { duration } from '../schema/settings';
import { parseDuration } from './duration';

test.each([
  [5000, 5000],
  ['250', 250],
  ['200ms', 200],
  ['1m30s', 90_000],
  ['1 m 1.1 s', 61_100],
  ['-1.5h', -5_400_000],
  ['1 day', 86_400_000],
  ['1w', 604_800_000],
  ['.5', 500],
  ['.5s', 500],
  ['5 minutes', 300_000],
  ['2 HRS', 7_200_000],
  ['1H 30M', 5_400_000],
  ['1 hour and 30 mins', 5_400_000],
  ['1h,30m', 5_400_000],
  ['1,5s', 1500],
  ['0,125s', 125],
])('%j is %d ms', (written, length) => expect(parseDuration(written)).toBe(length));

test.each([
  ['1 month', 'months and years vary in length'],
  ['2y', 'months and years vary in length'],
  ['1M', 'minutes or months'],
  ['1,500s', 'Write "1500s" or "1.500s"'],
  ['1.5', 'needs a unit after 1.5'],
  [0.5, 'needs a unit after 0.5'],
  ['1h 30', 'needs a unit after 30'],
  ['.5ms', 'whole milliseconds'],
  ...['', '-', 's', '5 parsecs', '5s,', '5s and', '1h -5m', `${'9'.repeat(400)}d`, 1e300, null].map(
    (written) => [written, 'must be a duration such as'],
  ),
])('%j is refused: %s', (size, cause) => {
  const { problems } = readSettings({ size: duration('Size', '') }, { size });
  expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
});
