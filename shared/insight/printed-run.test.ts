import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt, BadInput } from '../base/problem';
import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { rowsAt } from '../testing/faults';
import { resultFor, windowed } from '../testing/pipelines';
import { randomPipeline } from '../testing/random-pipelines';
import { atLeast } from './least-detail';
import { printedRun } from './printed-run';

test('the printed result is that of a run with its whole trace', () => {
  const details = fc.sample(randomPipeline, { seed: 20, numRuns: 300 }).flatMap((drawn) => {
    const pipeline = { ...drawn, run: { ...drawn.run, engine: 'flink', checkpointEvery: undefined } };
    const whole = attempt(() => resultFor(pipeline));
    if (whole instanceof BadInput) return [];
    const { run, result } = finish(printedRun(pipeline, inlineLoader));
    const sinks = Object.fromEntries(Object.entries(result.sinks).map(([id, rows]) => [id, [...rows]]));
    expect({ ...result, sinks }).toEqual(whole);
    return run.of({ index: 0 }).job.detail;
  });
  expect(details.filter((detail) => detail === 'flow').length).toBeGreaterThan(20);
});

test('work that asks for what was not recorded is done again, and what follows gets it all at once', () => {
  const [briefly, tried] = [atLeast('flow'), []];
  function* members(detail) {
    tried.push(detail);
    const run = yield* runPipeline(windowed(rowsAt(1, 2)), inlineLoader, detail);
    return run.of(run.node('win')).membersAt(0, run.frames.last);
  }
  expect([finish(briefly(members)), finish(briefly(members))]).toEqual([
    [0, 1],
    [0, 1],
  ]);
  expect(tried).toEqual(['flow', 'all', 'all']);
});
