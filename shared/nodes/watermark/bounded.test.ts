import { expect, test } from 'vitest';
import { resultOf } from '../../insight/result';
import { resultFor, runOf, windowed } from '../../testing/pipelines';
import { runSql } from '../../testing/sql';

/** Two partitions with a row for each second of a minute. The first arrives ten times as fast. */
const BACKFILL = Array.from({ length: 60 }, (_, second) => [
  { ts: second * 1000, at: second * 100, p: 0, k: 'a' },
  { ts: second * 1000, at: second * 1000, p: 1, k: 'a' },
]).flat();

function mostWindowsHeld(run) {
  const { entries } = run.of(run.node('win'));
  return Math.max(...Array.from({ length: run.frames.last }, (_, frame) => entries.countAt(frame)));
}

test('maxDrift holds a racing partition back, and changes no result', () => {
  const [free, aligned] = [{}, { maxDrift: '5s' }].map((watermark) =>
    runOf(windowed(BACKFILL, { watermark })),
  );
  expect([mostWindowsHeld(free), mostWindowsHeld(aligned)]).toEqual([6, 2]);
  const counts = (run) => resultOf(run).sinks.out.map(({ record }) => record.n);
  expect(counts(aligned)).toEqual([20, 20, 20, 20, 20, 20]);
  expect(counts(free)).toEqual(counts(aligned));
});

test('maxAhead lets a row from the future pass without moving the watermark', () => {
  const rows = [1, 3600, 2, 3].map((second, index) => ({
    ts: second * 1000,
    at: (index + 1) * 1000,
    k: 'a',
  }));
  expect(resultFor(windowed(rows)).late.win).toBe(2);
  const { late, sinks } = resultFor(windowed(rows, { watermark: { maxAhead: '1m' } }));
  expect(late.win).toBe(0);
  expect(sinks.out.map(({ record }) => record.n)).toEqual([3, 1]);
});

test('a month of silence takes no frames', () => {
  const rows = [0, 30 * 86_400_000].map((time) => ({ ts: time, at: time, k: 'a' }));
  const run = runOf(windowed(rows, { watermark: { idleAfter: '1m' }, run: { checkpointEvery: '10s' } }));
  expect(run.frames.last).toBeLessThan(25);
});

// Flink 2.2.1 writes the window at these instants.
test.each([
  ['kafka', 4400],
  ['filesystem', 4000],
])('lets a silent %s table go idle when Flink does', (connector, at) => {
  const table = (name, own) =>
    `CREATE TABLE ${name} (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR ts AS ts) WITH ('connector' = '${own}', 'format' = 'json');`;
  const script = `SET 'table.exec.source.idle-timeout' = '3 s'; ${table('a', connector)} ${table('b', 'kafka')}
    SELECT COUNT(*) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) GROUP BY TUMBLE(ts, INTERVAL '1' SECOND)`;
  const run = runSql(script, {
    a: [[1000, { n: 1000 }]],
    b: [
      [3000, { n: 3000 }],
      [9000, { n: 9000 }],
    ],
  });
  expect(resultOf(run).sinks.result[0].at).toBe(at);
});
