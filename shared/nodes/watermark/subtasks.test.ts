import { describe, expect, test } from 'vitest';
import { laneFinder, laneStatuses } from '../../query/timeline/lanes';
import { narrate } from '../../query/narration';
import { stateOf } from '../../query/replay/state';
import { waitingCause } from '../../insight/why/causes';
import { plainText } from '../../base/sentence';
import { findingIn, rowsAt } from '../../testing/findings';
import { resultFor, runOf, windowed } from '../../testing/pipelines';
import { IDLE_TOGETHER, returningSubtask, SHAPES } from '../../testing/subtasks';

// A row is [event second, arrival second, key, partition].
const steady = rowsAt([1], [12], [25]);
const wide = (more = {}) => windowed(steady, { source: { parallelism: 3 }, run: { end: 'hold' }, ...more });
const firedAt = (pipeline) => resultFor(pipeline).sinks.out.map(({ at }) => at / 1000);

test('a subtask with no partition holds every window back, until it is idle', () => {
  expect(firedAt(wide())).toEqual([]);
  expect(firedAt(wide({ watermark: { idleAfter: '5s' } }))).toEqual([12, 25]);
});

test('a subtask with no partition pauses none for being ahead of it', () => {
  expect(resultFor(wide({ watermark: { maxDrift: '1s' } })).metrics.recordsRead).toBe(3);
});

test.each(['spark', 'kafka-streams', 'batch'])('%s sets the parallelism aside', (engine) => {
  const pipeline = wide({ run: { engine } });
  expect(resultFor(pipeline).sinks).toEqual(resultFor(windowed(steady, { run: { engine } })).sinks);
  expect(findingIn(pipeline, 'set-aside').inFile).toContain('parallelism of in');
});

// Real Flink agrees on these in e2e/real-engines/verify.engine.ts.
test('a partition that comes back behind holds the watermark at once, and a subtask only when it has caught up', () => {
  expect(firedAt(returningSubtask(1))).toEqual([12, 22, 44, 44, 45]);
  expect(firedAt(returningSubtask(2))).toEqual([12, 22, 32, 42, 45]);
});

test('a subtask is idle at the tick at which all of its partitions are', () => {
  expect(firedAt(IDLE_TOGETHER)[0]).toBe(5);
});

test('rows stay on their subtask until a key by, or a union of unequal inputs', () => {
  const run = runOf(SHAPES);
  const lanes = (id) => run.of(run.node(id)).partitions.length;
  expect(['mapped', 'equal', 'keyed', 'unequal'].map((shape) => lanes(`${shape}-wm`))).toEqual([2, 2, 1, 1]);
});

describe('an empty subtask is named as one', () => {
  const run = runOf(wide());
  const frame = run.frames.last;
  test('on the timeline', () => {
    expect(
      laneStatuses(run, { node: 'win', frame }).lanes.map(({ name, note }) => `${name} ${note}`),
    ).toEqual([
      'Partition 0 ahead',
      'Subtask 1 has no partition: holds everything back',
      'Subtask 2 has no partition: holds everything back',
    ]);
  });
  test('in the state', () => {
    const { title, rows } = stateOf(run, { node: 'wm', frame, offset: 0, limit: 2 });
    expect(title).toBe('Watermarks of 1 partition and 2 subtasks');
    expect(rows.map(({ cells }) => cells[0])).toEqual(['0', 'subtask 1, which has no partition']);
  });
  test('in the narration', () => {
    const idle = runOf(wide({ watermark: { idleAfter: '5s' } }));
    const told = Array.from({ length: idle.frames.last }, (_, each) => plainText(narrate(idle, each)));
    expect(told).toContainEqual(expect.stringMatching(/^Subtask 1, which has no partition, went idle after/));
  });
  test('in Why', () => {
    expect(plainText(waitingCause(run, run.node('win'), frame, 9999).sentence)).toBe(
      'Subtask 1, which has no partition, holds the watermark back. It will never get a row, and cannot go idle.',
    );
  });
});

test("a row is drawn in its subtask's lane when partitions are not told apart", () => {
  const rows = rowsAt(...[0, 1, 2, 3].map((partition) => [1, 1, 'a', partition]));
  const run = runOf(windowed(rows, { source: { parallelism: 3 }, watermark: { perPartition: false } }));
  expect([0, 1, 2, 3].map(laneFinder(run, run.node('win')))).toEqual([0, 1, 2, 0]);
});

test('a lane that is back but behind is not blamed for the watermark', () => {
  const run = runOf(returningSubtask(2));
  const { lanes } = laneStatuses(run, { node: 'win', frame: run.frames.upTo(35_000) });
  expect(lanes.map(({ note }) => note)).toEqual(['holds the minimum', 'has rows again, not counted yet']);
});
