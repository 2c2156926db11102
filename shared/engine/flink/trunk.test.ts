import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { crashTimesOf } from '../../insight/faults/crash-times';
import { crashFault, withFaults } from '../../insight/faults/faults';
import { OVERLAP } from '../../operator/windows/overlap';
import { asFiles, busyJob } from '../../testing/busy-jobs';
import { direct, rowsAt } from '../../testing/faults';
import { troubledPipeline } from '../../testing/random-pipelines';
import { tablePipeline } from '../../testing/random-tables';
import { recorded } from '../../testing/recorded';
import { prepareRun, runPipeline } from '../run';
import { Trunk } from './trunk';

const resultsOf = (pipeline, loader = inlineLoader) => finish(runPipeline(pipeline, loader, 'results'));

/** For each time, whether the trunk gave a run. Any that it gives must be the one from the first row. */
function branches(pipeline, times, parallelism, loader = inlineLoader) {
  const trunk = new Trunk(finish(prepareRun(pipeline, loader)));
  return times.map((at) => {
    const crashing = withFaults(pipeline, [crashFault(at, 1500, parallelism)]);
    const branch = finish(trunk.branch(finish(prepareRun(crashing, loader))));
    if (branch)
      expect(recorded(branch), JSON.stringify(crashing)).toEqual(recorded(resultsOf(crashing, loader)));
    return branch !== undefined;
  });
}

it('a crash that branches off the trunk records just what a run from the first row does', () => {
  const pipelines = fc.sample(fc.oneof(troubledPipeline, tablePipeline), { seed: 20, numRuns: 120 });
  const branched = pipelines.flatMap((drawn, index) => {
    const pipeline = { ...drawn, run: { ...drawn.run, engine: 'flink', faults: undefined } };
    try {
      const times = crashTimesOf(resultsOf(pipeline), 5).times.map(({ at }) => at);
      return branches(pipeline, times, index % 3 === 0 ? 2 : undefined);
    } catch (error) {
      if (error instanceof BadInput) return [];
      throw error;
    }
  });
  expect(branched.filter(Boolean).length).toBeGreaterThan(Math.max(200, branched.length / 2));
});

it('does so amid stretches of rows and cohorts of windows', () => {
  const { wide } = OVERLAP;
  onTestFinished(() => void (OVERLAP.wide = wide));
  OVERLAP.wide = 2;
  const branched = fc.sample(busyJob, { seed: 20, numRuns: 80 }).flatMap((drawn) => {
    const pipeline = { ...drawn, run: { ...drawn.run, engine: 'flink', faults: undefined } };
    const tried = attempt(() => branches(pipeline, [33_010, 36_000, 41_050], undefined, asFiles));
    return tried instanceof BadInput ? [] : tried;
  });
  expect(branched.filter(Boolean).length).toBeGreaterThan(100);
});

it('gives no run for a crash in a silence whose barriers it left out, after the drain, or behind it', () => {
  const pipeline = direct(rowsAt(1, 2, 500, 501), {}, { checkpointEvery: '1s' });
  expect(branches(pipeline, [1500, 300_000, 500_500, 1700, 600_000])).toEqual([
    true,
    false,
    true,
    false,
    false,
  ]);
});
