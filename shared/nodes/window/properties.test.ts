import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resultOf } from '../../insight/result';
import {
  boundedWatermark,
  disorderedRows,
  firing,
  hopping,
  SEEDED,
  session,
  tumbling,
} from '../../testing/arbitraries';
import { canonical } from '../../testing/cases';
import { resultFor, runOf, windowed } from '../../testing/pipelines';

const aggregates = [
  { fn: 'count', as: 'n' },
  { fn: 'sum', field: 'v', as: 'sum' },
];
const anyShape = fc.oneof(tumbling, hopping, session);

const jobsOf = (shapes) =>
  fc.record({ rows: disorderedRows, watermark: boundedWatermark, shape: shapes, triggers: firing });

const pipelineOf = ({ rows, watermark, shape, triggers }, more = {}) =>
  windowed(rows, { watermark, window: { window: shape, aggregates, ...triggers, ...more } });

const panesOf = (job, mode) => resultFor(pipelineOf(job, { mode })).sinks.out;
const windowOf = ({ k, windowStart, windowEnd }) => `${k} ${windowStart} ${windowEnd}`;
const sorted = (records) => records.map(canonical).toSorted();

/** The last pane of each window, less the sessions that a later one swallowed. */
function lastPanes(panes, merging) {
  let kept = [];
  for (const { record } of panes) {
    const replaced = (old) =>
      merging
        ? old.k === record.k && old.windowStart >= record.windowStart && old.windowEnd <= record.windowEnd
        : windowOf(old) === windowOf(record);
    kept = [...kept.filter((old) => !replaced(old)), record];
  }
  return kept;
}

/** What a retracting stream leaves standing. It fails on a retraction of something that was never said. */
function netted(panes) {
  const standing = [];
  for (const { record, pane } of panes) {
    if (!pane.retraction) standing.push(record);
    else {
      const index = standing.findIndex((old) => canonical(old) === canonical(record));
      expect(index).toBeGreaterThanOrEqual(0);
      standing.splice(index, 1);
    }
  }
  return standing;
}

/** A group-by with no streaming in it. */
function groupBy(rows, shape) {
  const groups = [];
  for (const { k, ts, v } of rows.toSorted((a, b) => a.ts - b.ts)) {
    const join = (group, windowStart, windowEnd) => {
      if (!group) groups.push((group = { k, windowStart, n: 0, sum: 0 }));
      Object.assign(group, { windowEnd, n: group.n + 1, sum: group.sum + v });
    };
    if (shape.kind === 'session') {
      join(
        groups.find((group) => group.k === k && group.windowEnd >= ts),
        ts,
        ts + shape.gap,
      );
      continue;
    }
    const { size, slide = size, offset = 0 } = shape;
    for (let start = offset - 100 * slide; start <= ts; start += slide) {
      if (ts >= start + size) continue;
      join(
        groups.find((group) => group.k === k && group.windowStart === start),
        start,
        start + size,
      );
    }
  }
  return groups;
}

test('no watermark ever goes back', () => {
  fc.assert(
    fc.property(jobsOf(anyShape), (job) => {
      const run = runOf(pipelineOf(job));
      const logs = run.graph.nodes.map((node) => run.of(node));
      for (const log of logs.flatMap(({ watermark, partitions }) => [watermark, ...partitions])) {
        const values = [...log.value.view()];
        expect(values).toEqual(values.toSorted((a, b) => (a < b ? -1 : Number(a > b))));
      }
      expect(logs.at(-1).watermark.value.view().at(-1)).toBe(Infinity);
    }),
    SEEDED,
  );
});

test('each row is in one pane or is counted late', () => {
  let late = 0;
  fc.assert(
    fc.property(jobsOf(fc.oneof(tumbling, session)), (job) => {
      const result = resultOf(runOf(pipelineOf(job, { mode: 'discarding' })));
      const counted = result.sinks.out.reduce((sum, { record }) => sum + record.n, 0);
      expect(counted + result.late.win).toBe(job.rows.length);
      late += result.late.win;
    }),
    SEEDED,
  );
  expect(late).toBeGreaterThan(100);
});

test('discarding panes add up to the last accumulating one', () => {
  fc.assert(
    fc.property(jobsOf(fc.oneof(tumbling, hopping)), (job) => {
      const totals = new Map();
      for (const { record } of panesOf(job, 'discarding')) {
        const { n = 0, sum = 0 } = totals.get(windowOf(record)) ?? {};
        totals.set(windowOf(record), { ...record, n: n + record.n, sum: sum + record.sum });
      }
      expect(sorted([...totals.values()])).toEqual(sorted(lastPanes(panesOf(job, 'accumulating'))));
    }),
    SEEDED,
  );
});

test('retracting panes net to the last accumulating one', () => {
  fc.assert(
    fc.property(jobsOf(fc.oneof(tumbling, hopping)), (job) => {
      expect(sorted(netted(panesOf(job, 'retracting')))).toEqual(
        sorted(lastPanes(panesOf(job, 'accumulating'))),
      );
    }),
    SEEDED,
  );
});

test('retracting sessions net to those that no later one swallowed, while none is removed', () => {
  fc.assert(
    fc.property(jobsOf(session), (drawn) => {
      const job = { ...drawn, triggers: { ...drawn.triggers, allowedLateness: '1h' } };
      const standing = sorted(netted(panesOf(job, 'retracting')));
      expect(standing).toEqual(sorted(lastPanes(panesOf(job, 'accumulating'), true)));
      expect(standing).toEqual(sorted(groupBy(job.rows, job.shape)));
    }),
    SEEDED,
  );
});

test('a perfect watermark gives the answer of a plain group-by', () => {
  fc.assert(
    fc.property(disorderedRows, fc.oneof(tumbling, hopping), (rows, shape) => {
      const { sinks, late } = resultFor(pipelineOf({ rows, shape, watermark: { strategy: 'perfect' } }));
      expect(sorted(sinks.out.map(({ record }) => record))).toEqual(sorted(groupBy(rows, shape)));
      expect(late.win).toBe(0);
    }),
    SEEDED,
  );
});

test('so it does for sessions, unless a row comes exactly one gap after another', () => {
  fc.assert(
    fc.property(disorderedRows, session, (rows, { kind, gap }) => {
      // A session fires at its end − 1 ms, which is too soon to know of a row that would only touch it.
      const shape = { kind, gap: gap + 1 };
      const { sinks } = resultFor(pipelineOf({ rows, shape, watermark: { strategy: 'perfect' } }));
      expect(sorted(sinks.out.map(({ record }) => record))).toEqual(sorted(groupBy(rows, shape)));
    }),
    SEEDED,
  );
});

test('a window downstream of retractions ends with the aggregates of what stands', () => {
  fc.assert(
    fc.property(jobsOf(anyShape), (job) => {
      const pipeline = pipelineOf(job, { mode: 'retracting' });
      const over = ['sum', 'min', 'max', 'countDistinct'].map((fn) => ({ fn, field: 'n', as: fn }));
      pipeline.nodes.push(
        { id: 'all', type: 'window', window: { kind: 'global' }, aggregates: over },
        { id: 'total', type: 'sink' },
      );
      pipeline.edges.push({ from: 'win', to: 'all' }, { from: 'all', to: 'total' });
      const { sinks } = resultFor(pipeline);
      const counts = netted(sinks.out).map(({ n }) => n);
      expect(sinks.total.map(({ record }) => record)).toEqual([
        {
          sum: counts.reduce((a, b) => a + b),
          min: Math.min(...counts),
          max: Math.max(...counts),
          countDistinct: new Set(counts).size,
        },
      ]);
    }),
    SEEDED,
  );
});

test.each(['flink', 'spark', 'kafka-streams', 'batch'])('with no row late, %s gives a group-by', (engine) => {
  fc.assert(
    fc.property(disorderedRows, anyShape, (given, anyOffset) => {
      // Kafka Streams has no offsets, and no window before 1970.
      const { offset: _, ...shape } = anyOffset;
      const rows = given.map((row) => ({ ...row, ts: row.ts + 60_000, at: row.at + 60_000 }));
      const pipeline = windowed(rows, {
        watermark: { delay: '1d' },
        window: { window: shape, aggregates },
        run: { engine, every: '2d' },
      });
      const results = resultFor(pipeline).sinks.out.map(({ record }) => record);
      expect(sorted(results)).toEqual(sorted(groupBy(rows, shape)));
    }),
    SEEDED,
  );
});
