import { describe, expect, test } from 'vitest';
import { withSettings } from '../../schema/edits';
import { crashAt } from '../../testing/faults';
import { findingIn, rowsAt } from '../../testing/findings';
import { chain, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';

// A row is [event second, arrival second, key, partition]. Windows are 10s.
const inPartition = (partition, ...seconds) =>
  rowsAt(...seconds.map((second) => [second, second, 'a', partition]));
const every = (step, from, to) =>
  Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step);
const steady = rowsAt([1], [12], [25]);
const wide = { parallelism: 3 };
const after = (source, ...nodes) =>
  chain([rowsSource(steady, source), { type: 'watermark' }, ...nodes, { type: 'sink' }]);
const keyBy = { type: 'keyBy', field: 'k' };

describe('idle-subtask', () => {
  test('names the subtasks and what they hold back, and is not also a stalled partition', () => {
    const pipeline = windowed(steady, { source: wide, run: { end: 'hold' } });
    expect(findingIn(pipeline, 'idle-subtask')).toMatchObject({
      severity: 'warning',
      mark: { kind: 'entry', node: 'win', entry: 0 },
      message:
        'With parallelism 3 for 1 partition of in, subtasks 1 and 2 have no partition and cannot go idle, so the watermark never moves and 3 windows at win wait for ever.',
    });
    expect(findingIn(pipeline, 'stalled-partition')).toBeUndefined();
  });
  test('is raised for state that only the watermark removes', () => {
    expect(findingIn(after(wide, keyBy, { type: 'dedupe', ttl: '5s' }), 'idle-subtask').message).toMatch(
      /1 row at dedupe stays in state\.$/,
    );
  });
  test("is a notice when the source would get the job's parallelism", () => {
    expect(findingIn(windowed(steady, { run: wide }), 'idle-subtask')).toMatchObject({
      severity: 'notice',
      message: expect.stringMatching(/the job's, 3, and then 2 subtasks have no partition/),
    });
  });
  test.each([
    ['as many partitions as subtasks', windowed(steady, { source: { ...wide, partitions: 3 } })],
    ['subtasks that can go idle', windowed(steady, { source: wide, watermark: { idleAfter: '5s' } })],
    ['a source that states its parallelism', windowed(steady, { source: { parallelism: 1 }, run: wide })],
    ['a job with nothing that waits', after(wide)],
    ['a dedupe that never forgets', after(wide, keyBy, { type: 'dedupe' })],
    ['windows by processing time', windowed(steady, { source: wide, window: { time: 'processing' } })],
    ['another engine', windowed(steady, { source: wide, run: { engine: 'spark' } })],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'idle-subtask')).toBeUndefined();
  });
});

describe('missing-partition', () => {
  const from = (partitions, more) =>
    windowed(
      partitions.flatMap((partition) => inPartition(partition, 1, 12)),
      more,
    );
  test('names the numbers in the gap', () => {
    expect(findingIn(from([0, 3]), 'missing-partition')).toMatchObject({
      severity: 'warning',
      message: expect.stringMatching(
        /^The rows of in come from partitions 0 and 3 .* leaves out partitions 1 and 2; if/,
      ),
    });
  });
  test('is a notice where a silent partition would go idle', () => {
    const pipeline = from([0, 2], { watermark: { idleAfter: '5s' } });
    expect(findingIn(pipeline, 'missing-partition').severity).toBe('notice');
  });
  test("counts Kafka's partitions from 0", () => {
    const rows = steady.map((row) => ({ ...row, kafka: { partition: 1 } }));
    const pipeline = windowed(rows, { source: { partition: 'kafka.partition' } });
    expect(findingIn(pipeline, 'missing-partition').message).toContain('leaves out partition 0;');
  });
  test.each([
    ['numbers with no gap', from([0, 1, 2])],
    ['numbers from 1', from([1, 2])],
    ['numbers that are names', from([101, 205])],
    ['names', from(['east', 'west'])],
    ['a source that says how many it has', from([0, 2], { source: { partitions: 3 } })],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'missing-partition')).toBeUndefined();
  });
});

describe('past-stall', () => {
  const busy = inPartition(0, ...every(5, 0, 100));
  const paused = [...busy, ...inPartition(1, 1, 6, ...every(5, 61, 101))];
  test('says how long the silence was and what it held, at its last frame', () => {
    const finding = findingIn(windowed(paused), 'past-stall');
    // Partition 0 passed the first window at 10s, and six of them by 60s.
    expect(finding.message).toBe(
      'Partition 1 had no data for 55s, until row 24 came at 00:01:01, and cannot go idle, so it held back 6 windows at win that the others had passed, the first for 51s.',
    );
    expect(runOf(windowed(paused)).frames.at.at(finding.frame)).toBe(60_000);
  });
  test.each([
    ['a partition that starts late', windowed([...busy, ...inPartition(1, ...every(5, 61, 101))])],
    ['a subtask', windowed(paused, { source: { parallelism: 2 }, watermark: { perPartition: false } })],
    ['a stall that a crash cut short', windowed(paused, { run: { faults: [crashAt(50, 30)] } })],
  ])('is raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'past-stall')).toBeDefined();
  });
  const both = [...busy, ...inPartition(1, ...every(5, 1, 101))];
  const outage = { faults: [crashAt(12, 60)] };
  test.each([
    ['a partition that can go idle', windowed(paused, { watermark: { idleAfter: '5s' } })],
    ['a stall that has not ended', windowed([...busy, ...inPartition(1, 1, 6)])],
    ['a stall that another partition keeps up', windowed(paused, { source: { partitions: 3 } })],
    ['a stall that an empty subtask keeps up', windowed(paused, { source: wide })],
    ['a pause of all partitions', windowed(both.filter(({ at }) => at < 20_000 || at >= 80_000))],
    ['an outage', windowed(both, { run: outage })],
    [
      'an outage, by subtask',
      windowed(both, { source: { parallelism: 2 }, watermark: { perPartition: false }, run: outage }),
    ],
    ['a silence while the job was down', windowed(paused, { run: outage })],
  ])('is not raised for %s', (_, pipeline) => {
    expect(findingIn(pipeline, 'past-stall')).toBeUndefined();
  });
  test('is only a notice for a partition that is always sparse', () => {
    const sparse = windowed([...busy, ...inPartition(1, ...every(30, 1, 91))]);
    expect(findingIn(sparse, 'past-stall').severity).toBe('notice');
    expect(findingIn(windowed(paused), 'past-stall').severity).toBe('warning');
  });
  test.each([0.05, 0.2, 0.5])('is no warning for %s random rows a second', (rate) => {
    for (const seed of [1, 2, 3, 4, 5]) {
      const generate = { seed, rate, duration: '30m', keys: 3, partitions: 3 };
      const pipeline = withSettings(windowed([]), 'in', { events: undefined, generate });
      expect(findingIn(withSettings(pipeline, 'key', { field: 'key' }), 'past-stall')?.severity).not.toBe(
        'warning',
      );
    }
  });
});

describe('rows that wait at an enrichment', () => {
  const orders = rowsAt(...every(10, 10, 200).map((second) => [second]));
  const enriched = (...versions) =>
    twoSided(orders, rowsAt(...versions.map((second) => [second])), { type: 'enrich' });
  test('are stalled by a table that has gone quiet', () => {
    expect(findingIn(enriched(1), 'stalled-partition').message).toMatch(
      /^Input right had no data for the last 3m 19s,.* 19 rows at node/,
    );
    expect(findingIn(enriched(1, 150), 'stalled-partition')).toBeUndefined();
  });
  test('were stalled by a table that was quiet', () => {
    expect(findingIn(enriched(1, 181, 191, 201), 'past-stall').message).toMatch(
      /^Input right .* 17 rows at node/,
    );
  });
});
