import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { withSettings } from '../../schema/edits';
import { rowsAt } from '../../testing/findings';
import { resultFor, runOf, twoSided, windowed } from '../../testing/pipelines';
import { findingsOf } from '../findings';
import { fixesFor } from '.';

function fixesOf(pipeline, code) {
  const run = runOf(pipeline);
  const finding = findingsOf(run).find((each) => each.code === code);
  return finish(fixesFor(run, finding, inlineLoader));
}

const words = (fixes) => fixes.map(({ title, gain }) => `${title}: ${gain}`);
const results = (fixes) => fixes.map(({ pipeline }) => resultFor(pipeline).sinks.out.length);
const inPartition = (partition, ...seconds) =>
  rowsAt(...seconds.map((second) => [second, second, 'a', partition]));
const steady = rowsAt([1], [12], [25]);
const hold = { end: 'hold' };

test('empty subtasks go, or go idle', () => {
  const fixes = fixesOf(windowed(steady, { source: { parallelism: 3 }, run: hold }), 'idle-subtask');
  expect(words(fixes)).toEqual([
    'Set the parallelism of in to 1: frees 2 of 3 windows',
    'Let a subtask with no partition go idle after 5s: frees 2 of 3 windows',
  ]);
  expect(results(fixes)).toEqual([2, 2]);
});

test("a source that would get the job's parallelism states its own", () => {
  const fixes = fixesOf(windowed(steady, { run: { ...hold, parallelism: 3 } }), 'idle-subtask');
  expect(fixes.map(({ pipeline }) => pipeline.nodes[0].parallelism)).toEqual([1, 3, 3]);
  expect(results(fixes)).toEqual([2, 2, 0]);
  expect(fixes[2].gain).toMatch(/^shows what the real job would do/);
});

test('a missing partition is counted in, with or without idleness', () => {
  const rows = [...inPartition(0, 1, 12, 25), ...inPartition(2, 1, 12, 25)];
  const fixes = fixesOf(windowed(rows, { run: hold }), 'missing-partition');
  expect(fixes.map(({ title }) => title)).toEqual([
    'Set the partitions of in to 3',
    'Set the partitions of in to 3, and let a silent one go idle after 5s',
  ]);
  expect(results(fixes)).toEqual([0, 2]);
});

test('idleness that would come after the end of a silence is no fix', () => {
  // The silences last 18s and 17s, so the 20s that is also tried frees nothing.
  const rows = [...inPartition(0, 1, 6, 11, 16, 21), ...inPartition(1, 3)];
  expect(words(fixesOf(windowed(rows), 'stalled-partition'))).toEqual([
    'Let a silent partition go idle after 5s: frees all 2 windows',
  ]);
  expect(words(fixesOf(windowed([...rows, ...inPartition(1, 20)]), 'past-stall'))).toEqual([
    'Let a silent partition go idle after 5s: frees the window while partition 1 is silent',
  ]);
});

test('a title names the nodes, and the ticks that idleness needs', () => {
  const enriched = twoSided(rowsAt([10], [30], [55], [80], [100]), rowsAt([1]), { type: 'enrich' });
  const [fix] = fixesOf(withSettings(enriched, 'right-wm', { emitEvery: 0 }), 'stalled-partition');
  expect(fix.title).toBe(
    'Let a silent partition go idle after 30s at left-wm and right-wm, and emit the watermark at right-wm every 200ms',
  );
});
