import { expect, test } from 'vitest';
import { readRange } from './capture';

const NOON = Date.UTC(2026, 2, 14, 12);

test.each([
  '2026-03-14T13:00:00+01:00',
  '2026-03-14 12:00',
  '1773489600',
  '1773489600000',
  '2h ago',
  '2h',
  '-2h',
])('%s is noon', (from) =>
  expect(readRange({ from }, NOON + 7_200_000)).toEqual({ kind: 'between', from: NOON }),
);

test('a number may have its thousands marked, and a length needs its unit', () => {
  expect(readRange({ last: '50,000' }, 0)).toEqual({ kind: 'last', messages: 50_000 });
  expect(readRange({ live: '1m 30s' }, 0)).toEqual({ kind: 'live', duration: 90_000 });
});

test.each([
  [{ last: '0' }, 'number of messages'],
  [{ last: '1.5' }, 'number of messages'],
  [{ live: '30' }, 'length of time'],
  [{ live: '-5s' }, 'length of time'],
  [{ from: '20260314' }, 'not a time'],
  [{ from: '2026-02-30' }, 'not a time'],
  [{ to: '03/04/2026' }, 'not a time'],
  [{ to: 'yesterday' }, 'not a time'],
  [{ from: '1h ago', to: '2h ago' }, 'start before it ends'],
])('%j is refused', (typed, cause) => expect(() => readRange(typed, NOON)).toThrow(cause));
