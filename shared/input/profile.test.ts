import { expect, test } from 'vitest';
import { profileDisorder } from './profile';
import { allRows, inlineEvents } from '../testing/sources';

const lagsOf = (rows) => rows.map(({ ts }, i) => Math.max(...rows.slice(0, i + 1).map((row) => row.ts)) - ts);

function plainly(lags, bins) {
  const covering = (share) => lags.toSorted((a, b) => a - b)[Math.ceil(lags.length * share) - 1];
  return {
    rows: lags.length,
    outOfOrder: lags.filter(Boolean).length,
    histogram: bins.map((upTo, i) => lags.filter((lag) => lag <= upTo && lag > (bins[i - 1] ?? -1)).length),
    delay: { p99: covering(0.99), p999: covering(0.999), all: covering(1) },
  };
}

test.each([0.1, 1, 10])('the profile equals a plain computation at %d rows a second', (rate) => {
  const events = inlineEvents({ generate: { rate, partitions: 3, delay: { kind: 'lognormal' } } });
  const rows = allRows(events.table);
  const { bins, overall, withinPartitions, partitions } = profileDisorder(events);
  const within = [0, 1, 2].map((p) => lagsOf(rows.filter(({ partition }) => partition === p)));
  expect(overall).toMatchObject(plainly(lagsOf(rows), bins));
  expect(withinPartitions).toMatchObject(plainly(within.flat(), bins));
  expect(partitions).toMatchObject(within.map((lags) => plainly(lags, bins)));
  expect(lagsOf(rows)[overall.worstRow ?? 0]).toBe(overall.delay.all);
});

test('rows in order, and silent partitions, need no delay', () => {
  const profile = profileDisorder(
    inlineEvents({ events: [{ ts: 1 }, { ts: 2 }], eventTime: 'ts', partitions: 2 }),
  );
  expect(profile.partitions).toEqual([
    { name: '0', rows: 2, outOfOrder: 0, histogram: [2], delay: { p99: 0, p999: 0, all: 0 } },
    { name: '1', rows: 0, outOfOrder: 0, histogram: [0], delay: { p99: 0, p999: 0, all: 0 } },
  ]);
});
