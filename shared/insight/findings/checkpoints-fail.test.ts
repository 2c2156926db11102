import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { direct, findingsFor, rowsAt } from '../../testing/faults';
import { runOf, windowed } from '../../testing/pipelines';
import { fixesFor } from '../fixes';

const timing = { checkpointEvery: '10s', checkpointTimeout: '3s' };
const findingOf = (pipeline) => findingsFor(pipeline, 'checkpoints-fail')[0];
/** Four rows a second for a minute, into a window that handles two. */
const overloaded = (keys, run = {}) =>
  windowed(
    Array.from({ length: 240 }, (_, row) => ({ ts: row * 250, at: row * 250, k: `k${row % keys}` })),
    { window: { cost: 500 }, run: { ...timing, checkpointTimeout: '8s', buffer: 20, ...run } },
  );
const fixesOf = (pipeline) => finish(fixesFor(runOf(pipeline), findingOf(pipeline), inlineLoader));

test('a barrier that is through just in time raises nothing, and one more row does', () => {
  const pipeline = (rows) => direct(rowsAt(...Array(rows).fill(9), 60), { cost: '1s' }, timing);
  expect(findingOf(pipeline(4))).toBeUndefined();
  // The rows' average rate is low, so it is not given as the cause.
  expect(findingOf(pipeline(5))).toMatchObject({
    severity: 'warning',
    node: 'out',
    mark: { kind: 'checkpoint', checkpoint: 0 },
    message:
      '1 of 7 checkpoints timed out after 3s, which restarted the job once: barriers wait behind the queued records, and out takes 1s a record, so it handles at most 1 a second.',
  });
});

test('a restart loop is an error, shown in the last frame, with the cost against the rate', () => {
  const { severity, node, frame, message } = findingOf(overloaded(24));
  expect([severity, node, frame]).toEqual(['error', 'win', runOf(overloaded(24)).frames.last]);
  expect(message).toMatch(
    /^The run ends in a restart loop: .* for ever; .* win takes 500ms a record, so it handles at most 2 a second, while rows arrive at 4 a second\.$/,
  );
});

test('it names the node that took the time, not the one before which the barrier was at the end', () => {
  // The watermark node passes the barrier on at 12.8, and the window is on its last record until 13.1.
  const parts = { watermark: { cost: 950 }, window: { cost: 300 }, run: timing };
  expect(findingOf(windowed(rowsAt(9, 9, 9, 9), parts)).node).toBe('wm');
});

test('a job that takes no checkpoints has none that fail', () => {
  expect(findingOf(overloaded(24, { checkpointEvery: undefined }))).toBeUndefined();
});

test('its fixes end the timeouts, and more subtasks are not offered for one key', () => {
  const kinds = (keys) => new Set(fixesOf(overloaded(keys)).map(({ title }) => title.split(' ')[0]));
  expect([...kinds(24)]).toEqual(['Take', 'Parallelism', 'Buffer', 'Checkpoint']);
  expect([...kinds(1)]).toEqual(['Take', 'Buffer', 'Checkpoint']);
});

test('a fix says that unaligned checkpoints go one at a time, and none is offered that does not help', () => {
  expect(fixesOf(overloaded(1, { concurrentCheckpoints: 2 }))[0]).toMatchObject({
    title: 'Take unaligned checkpoints, one at a time',
    gain: 'lets no checkpoint time out, which ends the restart loop',
  });
  const longRecord = direct(rowsAt(9), { cost: '5s' }, timing);
  expect(fixesOf(longRecord).map(({ title }) => title)).toEqual([
    expect.stringMatching(/^Checkpoint timeout/),
  ]);
});
