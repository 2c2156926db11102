import fc from 'fast-check';
import { expect, test } from 'vitest';
import keyGroups from '../../cases/key-groups.json';
import { disorderedRows, hopping, SEEDED, tumbling } from '../testing/arbitraries';
import { canonical } from '../testing/cases';
import { crashAt } from '../testing/faults';
import { resultFor, runOf, windowed } from '../testing/pipelines';
import { keyGroupOf, subtaskOf } from './key-groups';

const finalRows = (pipeline) =>
  resultFor(pipeline)
    .sinks.out.map(({ record }) => canonical(record))
    .sort();

test('keys map to key groups and subtasks as in Flink', () => {
  for (const { key, keyGroup, subtaskByParallelism } of keyGroups.keys) {
    expect(keyGroupOf([key]), key).toBe(keyGroup);
    for (const [parallelism, subtask] of Object.entries(subtaskByParallelism))
      expect(subtaskOf(keyGroup, Number(parallelism))).toBe(subtask);
  }
});

test('with no late row, a crash at any instant and any new parallelism change no final result', () => {
  const job = fc.record({
    rows: disorderedRows,
    shape: fc.oneof(tumbling, hopping),
    delivery: fc.constantFrom('transactional', 'idempotent'),
    cost: fc.constantFrom(0, 300),
    checkpointEvery: fc.constantFrom('2s', '7s', undefined),
    parallelism: fc.integer({ min: 1, max: 4 }),
    crash: fc.record({
      at: fc.integer({ min: 9000, max: 120_000 }),
      down: fc.integer({ min: 0, max: 30 }),
      parallelism: fc.integer({ min: 1, max: 8 }),
    }),
  });
  fc.assert(
    fc.property(job, ({ rows, shape, delivery, cost, crash, ...run }) => {
      const aggregates = [
        { fn: 'count', as: 'n' },
        { fn: 'sum', field: 'v', as: 'total' },
      ];
      // No row of the generator is more than 27 s behind another.
      const parts = {
        watermark: { delay: '28s' },
        window: { window: shape, aggregates, cost },
        sink: { delivery },
      };
      const calm = windowed(rows, { ...parts, run });
      const faults = [{ ...crashAt(0, crash.down, { parallelism: crash.parallelism }), at: crash.at }];
      expect(resultFor(calm).late.win).toBe(0);
      expect(finalRows(windowed(rows, { ...parts, run: { ...run, faults } }))).toEqual(finalRows(calm));
    }),
    SEEDED,
  );
});

test('a queue never passes its bound, and every row gets through', () => {
  const job = fc.record({
    rows: disorderedRows,
    buffer: fc.integer({ min: 1, max: 4 }),
    cost: fc.integer({ min: 1, max: 9000 }),
    sinkCost: fc.constantFrom(0, 4000),
    parallelism: fc.integer({ min: 1, max: 3 }),
  });
  let filled = 0;
  fc.assert(
    fc.property(job, ({ rows, buffer, cost, sinkCost, parallelism }) => {
      const run = runOf(
        windowed(rows, {
          window: { cost, early: { count: 1 } },
          sink: { cost: sinkCost },
          run: { buffer, parallelism, checkpointEvery: '5s' },
        }),
      );
      const fullest = Math.max(0, ...run.queues.flatMap(({ size }) => [...size.view()]));
      expect(fullest).toBeLessThanOrEqual(buffer);
      expect(run.of(run.node('win')).received.length).toBe(rows.length);
      if (fullest === buffer) filled++;
    }),
    SEEDED,
  );
  expect(filled).toBeGreaterThan(SEEDED.numRuns / 2);
});
