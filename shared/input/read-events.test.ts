import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileEvents, inlineEvents, refusal } from '../testing/sources';

const read = (events, written = {}) => inlineEvents({ events, eventTime: 'ts', ...written });

test('a source needs exactly one origin, and an event time that exists', () => {
  expect(refusal(() => inlineEvents({}))).toMatchObject({
    message: expect.stringContaining('a file, typed rows or a generator'),
    inFile: expect.stringContaining('"file", "events" or "generate"'),
  });
  expect(refusal(() => inlineEvents({ events: [], generate: {} })).inFile).toMatch('"events" and "generate"');
  expect(refusal(() => inlineEvents({ file: 'a.csv' })).setting).toEqual(['file']);
  expect(refusal(() => inlineEvents({ events: [{ ts: 1 }] })).setting).toEqual(['eventTime']);
  expect(refusal(() => read([{ ts: 1, shard: 0 }], { partition: 'shart' }))).toMatchObject({
    setting: ['partition'],
    message: 'No row has a field "shart". Did you mean "shard"? The fields are "ts" and "shard".',
  });
  expect(read([], { arrivalTime: 'at' })).toMatchObject({ order: { length: 0 }, partitions: ['0'] });
});

test('rows are in order of arrival, then of row', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -5, max: 20 }), { maxLength: 80, size: 'max' }), (arrivals) => {
      const { order } = read(
        arrivals.map((at) => ({ ts: 0, at })),
        { arrivalTime: 'at' },
      );
      expect([...order]).toEqual([...arrivals.keys()].toSorted((a, b) => arrivals[a] - arrivals[b]));
    }),
    { seed: 8 },
  );
});

test('with no arrival time, a row arrives at the largest event time so far', () => {
  const events = read([{ ts: 5 }, { ts: 3 }, { ts: 9 }]);
  expect([[...events.arrivalTimes], events.arrivalEstimated]).toEqual([[5, 5, 9], true]);
});

test('an unreadable time stops the source, unless such rows are skipped', () => {
  const rows = [{ ts: 1, at: 1 }, { ts: 2 }, { ts: 'x', at: 3 }, { ts: 4, at: 4 }];
  expect(refusal(() => read(rows, { arrivalTime: 'at' }))).toMatchObject({
    place: 'row 2',
    setting: ['arrivalTime'],
    message: '"at" is empty, so the row has no time. The run can go on without the 2 unreadable rows.',
  });
  const { order, skipped } = read(rows, { arrivalTime: 'at', skipUnreadable: true });
  expect([[...order], skipped]).toEqual([[0, 3], 2]);
  expect(refusal(() => read([{ ts: 'x' }], { skipUnreadable: true })).place).toBe('row 1');
});

test('silent partitions take the free numbers', () => {
  const named = (names, partitions) =>
    read(
      names.map((p) => ({ ts: 1, p })),
      { partition: 'p', partitions },
    );
  expect(named([10, 0, 2, '2'], 4)).toMatchObject({
    partitions: ['0', '1', '2', '10'],
    partitionOf: Uint16Array.of(3, 0, 2, 2),
  });
  expect(named(['eu', null, 'asia'], 4).partitions).toEqual(['asia', 'eu', 'null', 'silent 1']);
  expect(refusal(() => named([0, 1], 1)).setting).toEqual(['partitions']);
  expect(refusal(() => named([...Array(4097).keys()])).place).toBe('row 4097');
});

test('file-order is raised for a reversed or shuffled file that has no arrival time', () => {
  const seconds = [...Array(500).keys()];
  const notes = (order, written = {}) =>
    fileEvents(
      `ts,p\n${order.map((s) => `${(1773493509 + s) * 1000},${s % 4}\n`).join('')}`,
      written,
    ).notes.map((note) => note.message);
  const byPartition = seconds.toSorted((a, b) => (a % 4) - (b % 4));
  expect(notes(seconds.toReversed())).toEqual([expect.stringContaining('sorted newest first')]);
  expect(notes(seconds.map((s) => (s * 193) % 500))).toEqual([expect.stringContaining('shuffled')]);
  expect(notes(byPartition)).toHaveLength(1);
  expect(notes(byPartition, { partition: 'p' })).toEqual([]);
  expect(notes(seconds.toReversed(), { arrivalTime: 'ts' })).toEqual([]);
  expect(notes(seconds.map((s) => s - ((s * 7) % 30)))).toEqual([]);
  expect(notes(seconds.with(3, 90_000))).toEqual([]);
});

test('in a backfill one partition races ahead, and each keeps its order', () => {
  const rows = [
    [0, 0],
    [1, 0],
    [0, 1000],
    [1, 1001],
    [1, 1000],
    [0, 2000],
  ].map(([p, at]) => ({ ts: at, at, p }));
  const backfill = (settings) => read(rows, { arrivalTime: 'at', partition: 'p', backfill: settings });
  const events = backfill({ speed: 2, lead: 10, partition: 1 });
  expect([...events.arrivalTimes]).toEqual([2000, 2000, 2500, 2050, 2050, 3000]);
  expect([...events.order]).toEqual([0, 1, 4, 3, 2, 5]);
  expect([...backfill({}).order]).toEqual([0, 1, 2, 5, 4, 3]);
  expect(refusal(() => backfill({ partition: 7 })).setting).toEqual(['backfill', 'partition']);
});
