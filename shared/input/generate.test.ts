import { expect, test } from 'vitest';
import { allRows, inlineEvents, refusal } from '../testing/sources';

const rowsOf = (generate) => allRows(inlineEvents({ generate: { start: 0, ...generate } }).table);
const many = (generate) => rowsOf({ rate: 200, duration: '100s', ...generate });
const share = (rows, matches) => rows.filter(matches).length / rows.length;

test('the defaults give rows in order of arrival, the same for the same seed', () => {
  const events = inlineEvents({ generate: {} });
  expect(events.table.fields).toEqual(['ts', 'at', 'partition', 'key', 'value']);
  expect([...events.order]).toEqual([...Array(600).keys()]);
  expect([events.arrivalEstimated, events.notes]).toEqual([false, []]);
  expect(rowsOf({ seed: 5 })).toEqual(rowsOf({ seed: 5 }));
  expect(rowsOf({ seed: 6 })).not.toEqual(rowsOf({ seed: 5 }));
});

test('skew follows Zipf’s law, and a key stays on one partition', () => {
  const rows = many({ keys: 3, skew: 1, partitions: 2 });
  expect(share(rows, ({ key }) => key === 'A')).toBeCloseTo(1 / (1 + 1 / 2 + 1 / 3), 1.7);
  expect(new Set(rows.map(({ key, partition }) => key + partition))).toEqual(new Set(['A0', 'B1', 'C0']));
});

test.each([
  [{ kind: 'none' }, 0, 0],
  [{ kind: 'uniform', max: '4s' }, 1000, 0.75],
  [{ kind: 'exponential', mean: '2s' }, 2000, 1 / Math.E],
  [{ kind: 'lognormal', median: '1s', p99: '20s' }, 1000, 0.5],
  [{ kind: 'lognormal', median: '1s', p99: '20s' }, 20_000, 0.01],
])('with the delay %j, the share above %i ms is as its distribution says', (delay, limit, expected) => {
  const found = share(many({ delay }), ({ ts, at }) => at - ts > limit);
  expect(Math.abs(found - expected)).toBeLessThanOrEqual(expected * 0.2);
});

test('changing the delay moves no event time', () => {
  const times = (delay) =>
    rowsOf({ delay })
      .map(({ ts, key }) => `${ts}${key}`)
      .toSorted();
  expect(times({ kind: 'uniform' })).toEqual(times({ kind: 'none' }));
});

test('an offline client uploads what it kept at once, in order', () => {
  const kept = many({ delay: { kind: 'none' }, offline: { share: 0.25, for: '30s' } }).filter(
    ({ ts, at }) => at > ts,
  );
  expect(new Set(kept.map(({ key, at }) => `${key}${at}`)).size).toBe(1);
  expect(kept.map(({ ts }) => ts)).toEqual(kept.map(({ ts }) => ts).toSorted((a, b) => a - b));
  expect(kept[0].at - kept[0].ts).toBeCloseTo(30_000, -3);
});

test('a silent partition gets no rows, but still exists', () => {
  const arrivals = many({ partitions: 2, silence: { partition: 1, after: '20s', for: '30s' } })
    .filter(({ partition }) => partition === 1)
    .map(({ at }) => Math.floor(at / 10_000));
  expect([...new Set(arrivals)].slice(0, 4)).toEqual([0, 1, 5, 6]);
  expect(inlineEvents({ generate: { partitions: 2, silence: { after: 0 } } }).partitions).toEqual(['0', '1']);
});

test('one clock runs ahead', () => {
  const ahead = many({ delay: { kind: 'none' }, clockAhead: { by: '1h', after: '50s' } }).filter(
    ({ ts, at }) => ts !== at,
  );
  expect(new Set(ahead.map(({ key, ts, at }) => `${key} ${ts - at} ${at >= 50_000}`))).toEqual(
    new Set(['D 3600000 true']),
  );
});

test('settings that cannot work are refused', () => {
  expect(refusal(() => rowsOf({ rate: 1000, duration: '1d' })).message).toMatch('is 86,400,000 rows');
  expect(refusal(() => rowsOf({ silence: { partition: 1 } })).setting).toEqual([
    'generate',
    'silence',
    'partition',
  ]);
  expect(refusal(() => rowsOf({ delay: { kind: 'lognormal', p99: 1 } })).setting).toEqual([
    'generate',
    'delay',
    'p99',
  ]);
});
