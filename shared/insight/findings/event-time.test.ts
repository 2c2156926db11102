import { describe, expect, test } from 'vitest';
import { findingIn, rowsAt, sessions } from '../../testing/findings';
import { chain, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';
import { findingsOf } from '.';

const hold = { end: 'hold' };
const counting = {
  type: 'window',
  window: { kind: 'tumbling', size: '10s' },
  aggregates: [{ fn: 'count', as: 'n' }],
};

test('a healthy pipeline raises no warning', () => {
  for (const seed of [1, 2, 3]) {
    const generate = { seed, partitions: 3, keys: 9, delay: { kind: 'uniform', max: '3s' } };
    const pipeline = chain([
      { type: 'source', generate },
      { type: 'watermark', delay: '3s' },
      { type: 'keyBy', field: 'key' },
      counting,
      { type: 'sink' },
    ]);
    expect(findingsOf(runOf(pipeline)).filter(({ severity }) => severity !== 'notice')).toEqual([]);
  }
});

describe('late-records', () => {
  const rows = rowsAt([1], [17], [4, 18]);
  test('names the row, the watermark and the row that moved it', () => {
    expect(findingIn(windowed(rows), 'late-records')).toMatchObject({
      severity: 'warning',
      mark: { kind: 'record', node: 'win', record: 2 },
      message:
        '1 of 3 rows was dropped as late at win: row 3 happened at 00:00:04 but came after row 2 had moved the watermark to 00:00:16.999, 7s past its limit.',
    });
  });
  test('is a notice when the late output is wired', () => {
    const pipeline = windowed(rows);
    pipeline.nodes.push({ id: 'late', type: 'sink' });
    pipeline.edges.push({ from: 'win', to: 'late', output: 'late' });
    expect(findingIn(pipeline, 'late-records').severity).toBe('notice');
  });
  test('is not raised for a row that lateness took', () => {
    expect(findingIn(windowed(rows, { window: { allowedLateness: 7001 } }), 'late-records')).toBeUndefined();
  });
});

describe('stalled-partition', () => {
  const until = (end) => rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [end, end, 'a', 0]);
  test.each(['hold', 'drain'])('is raised under %s for a silence longer than the window', (end) => {
    expect(findingIn(windowed(until(13), { run: { end } }), 'stalled-partition').message).toMatch(
      /^Partition 1 had no data for the last 11s, since row 2,.* 1 window at win/,
    );
  });
  test('is raised for an input of a union', () => {
    const pipeline = windowed(rowsAt([1], [30]));
    pipeline.nodes.push(
      { ...rowsSource(rowsAt([2])), id: 'slow' },
      { id: 'wm2', type: 'watermark' },
      { id: 'u', type: 'union' },
    );
    pipeline.edges[1] = { from: 'u', to: 'key' };
    pipeline.edges.push({ from: 'slow', to: 'wm2' }, { from: 'wm', to: 'u' }, { from: 'wm2', to: 'u' });
    expect(findingIn(pipeline, 'stalled-partition').message).toMatch(/^Input slow had no data/);
  });
  test.each([
    ['a silence no longer than the window', windowed(until(12))],
    ['a partition that can go idle', windowed(until(13), { watermark: { idleAfter: '1h' } })],
    ['a stall that ended', windowed([...until(40), ...rowsAt([41, 41, 'a', 1])])],
    ['windows that the others have not passed', windowed(until(13), { watermark: { delay: '5s' } })],
    ['a partition that lags but has data', windowed([...until(40), ...rowsAt([3, 40, 'a', 1])])],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'stalled-partition')).toBeUndefined();
  });
});

describe('quiet-stream', () => {
  test.each(['hold', 'drain'])('under %s is a warning only if the watermark fired nothing', (end) => {
    const severity = (rows) => findingIn(windowed(rows, { run: { end } }), 'quiet-stream').severity;
    expect(severity(rowsAt([1], [9]))).toBe('warning');
    expect(severity(rowsAt([1], [11]))).toBe('notice');
  });
  describe('when the input ends before a tick', () => {
    const messageOf = (rows, settings) =>
      findingIn(windowed(rowsAt(...rows), settings), 'quiet-stream').message;
    const short = [
      [3, 5.25, 'a', 0],
      [1, 5.375, 'a', 1],
    ];
    test('blames no partition that has rows', () => {
      expect(messageOf(short)).toContain(
        'because the watermark never moved: all rows came within 125ms, and the input ended before its next tick, which comes every 200ms;',
      );
    });
    test('names the partition that came last, not the one that is furthest behind', () => {
      const rows = [
        [1, 1, 'a', 0],
        [5, 5.25, 'a', 1],
      ];
      expect(messageOf(rows)).toContain(
        'never moved: partition 1 gave it no row to go by until 00:00:05.250,',
      );
    });
    test('still blames a subtask that has no partition', () => {
      expect(messageOf(short, { source: { parallelism: 3 } })).toMatch(
        /held by .*no partition\), never moved;/,
      );
    });
  });
  test('does not take an early pane for the work of the watermark', () => {
    const pipeline = windowed(rowsAt([1], [9]), { window: { early: { count: 1 } } });
    expect(findingIn(pipeline, 'quiet-stream').severity).toBe('warning');
  });
  test.each([
    ['a global window', { window: { window: { kind: 'global' } } }],
    [
      'a window that has fired and is only kept',
      {
        watermark: { strategy: 'scripted', points: [{ at: 5000, watermark: 9999 }] },
        window: { allowedLateness: '1m' },
      },
    ],
  ])('is not raised for %s', (_, settings) => {
    expect(findingIn(windowed(rowsAt([1]), settings), 'quiet-stream')).toBeUndefined();
  });
  test('has a counterpart for rows that a quiet table holds back', () => {
    const waiting = (table) =>
      findingIn(twoSided(rowsAt([5], [9]), table, { type: 'enrich' }, hold), 'waiting-rows');
    expect(waiting(rowsAt([1])).message).toMatch(/^All 2 rows at node .* held by input right/);
    expect(waiting(rowsAt([1], [20])).amount).toBe(1);
  });
});

describe('future-timestamp', () => {
  const around = (row) => rowsAt([1], [2], row, [4], [5]);
  test('names the row and counts those that it wronged', () => {
    expect(findingIn(windowed(around([7203, 3])), 'future-timestamp')).toMatchObject({
      amount: 2,
      mark: { record: 2 },
    });
  });
  test('goes by the neighbours alone with no arrivalTime', () => {
    const rows = rowsAt([1], [7203], [4], [7300]);
    const pipeline = windowed(rows, { source: { arrivalTime: undefined }, watermark: { emitEvery: 0 } });
    expect(findingIn(pipeline, 'future-timestamp').amount).toBe(1);
  });
  test.each([
    ['a row just a minute ahead', windowed(around([64, 3]))],
    ['a row that maxAhead passed over', windowed(around([7203, 3]), { watermark: { maxAhead: '1m' } })],
    ['a row on time between two late ones', windowed(rowsAt([1, 100], [101], [2, 102]))],
    ['a gap in the data', windowed(rowsAt([1], [500, 2], [501, 3]))],
    ['a delay that covers it', windowed(around([7203, 3]), { watermark: { delay: '3h' } })],
    [
      'a watermark that another partition held',
      windowed(rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [7203, 3, 'a', 0], [4, 4, 'a', 1], [5, 5, 'a', 0])),
    ],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'future-timestamp')).toBeUndefined();
  });
});

describe('mixed-partitions', () => {
  const skewed = rowsAt([1, 30, 'a', 1], [21, 31, 'a', 0], [2, 32, 'a', 1]);
  const watermark = { perPartition: false };
  test('is raised when perPartition is off, or a node stands before the watermark', () => {
    expect(findingIn(windowed(skewed, { watermark }), 'mixed-partitions').message).toMatch(
      /row 3.*Per partition/,
    );
    const filtered = chain([
      rowsSource(skewed),
      { type: 'filter', where: 'true' },
      { type: 'watermark' },
      counting,
    ]);
    expect(findingIn(filtered, 'mixed-partitions').message).toMatch(/not wired straight/);
  });
  test.each([
    ['a row that every partition had passed', rowsAt([15, 30, 'a', 1], [21, 31, 'a', 0], [2, 32, 'a', 1])],
    ['a single partition', rowsAt([1, 30], [21, 31], [2, 32])],
  ])('is not raised for %s', (_, rows) => {
    const pipeline = windowed(rows, { watermark });
    expect(findingIn(pipeline, 'late-records')).toBeDefined();
    expect(findingIn(pipeline, 'mixed-partitions')).toBeUndefined();
  });
});

describe('split-session', () => {
  const visit = (last, window = {}, run = {}) =>
    windowed(rowsAt([1], [12, 12, 'b'], last), { window: sessions('10s', window), run });
  test('names the row that came after its session was removed', () => {
    expect(findingIn(visit([8, 13]), 'split-session').message).toMatch(
      /row 3 was within the gap of session 00:00:01–00:00:11 of k a/,
    );
  });
  test.each([
    ['a row beyond the gap', visit([11.001, 13])],
    ['a session that lateness kept', visit([8, 13], { allowedLateness: '5s' })],
    ['a row that was dropped', visit([1.5, 13])],
    ['a session that a crash replays', visit([30], {}, { faults: [{ at: 20_000 }] })],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'split-session')).toBeUndefined();
  });
});

describe('stale-rows', () => {
  const merged = (sink, more = {}) =>
    windowed(rowsAt([1], [10], [20], [6, 21]), {
      window: sessions('5s', { allowedLateness: '1m', ...more }),
      sink,
    });
  test('counts the rows of both merged sessions', () => {
    expect(findingIn(merged({ delivery: 'idempotent' }), 'stale-rows').amount).toBe(2);
  });
  test.each([
    ['rows that were retracted', merged({ delivery: 'idempotent' }, { mode: 'retracting' })],
    ['rows that were overwritten', merged({ delivery: 'idempotent', idFields: ['k'] })],
    ['a sink that appends', merged({})],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'stale-rows')).toBeUndefined();
  });
});

describe('no-watermark and processing-time-window', () => {
  const bare = (node) => chain([rowsSource(rowsAt([1, 25])), { type: 'keyBy', field: 'k' }, node]);
  test.each([
    ['an event-time window', counting, ['no-watermark']],
    ['a dedupe with a ttl', { type: 'dedupe', ttl: '1m' }, ['no-watermark']],
    ['a dedupe without', { type: 'dedupe' }, []],
    ['a global window', { ...counting, window: { kind: 'global' }, time: 'processing' }, []],
    ['a processing-time window', { ...counting, time: 'processing' }, ['processing-time-window']],
  ])('for %s', (_, node, codes) => {
    const raised = ['no-watermark', 'processing-time-window'].filter((code) => findingIn(bare(node), code));
    expect(raised).toEqual(codes);
  });
});

test('estimated-arrival is noted only where ticks can hide a late row', () => {
  const noted = (settings) => findingIn(windowed(rowsAt([1], [12], [2]), settings), 'estimated-arrival');
  const source = { arrivalTime: undefined };
  expect(noted({ source }).severity).toBe('notice');
  expect(noted({ source, watermark: { emitEvery: 0 } })).toBeUndefined();
  expect(noted({})).toBeUndefined();
});
