import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { attempt, BadInput } from '../base/problem';
import { finish } from '../base/work';
import { STRETCH } from '../trace/stretch';
import { asFiles, busyJob } from '../testing/busy-jobs';
import { recorded } from '../testing/recorded';
import { runPipeline } from './run';
import { StretchReader } from './stretch-reader';

const usual = STRETCH.rows;
afterEach(() => {
  STRETCH.rows = usual;
  vi.restoreAllMocks();
});

test.each(['all', 'results'])('stretches record %s just as rows that go one by one do', (detail) => {
  const traceOf = (pipeline, rows) => {
    STRETCH.rows = rows;
    const run = attempt(() => finish(runPipeline(pipeline, asFiles, detail)));
    return run instanceof BadInput ? run.message : recorded(run);
  };
  let taken = 0;
  const offer = vi.spyOn(StretchReader.prototype, 'readFrom');
  for (const [index, pipeline] of fc.sample(busyJob, { seed: 20, numRuns: 200 }).entries())
    expect(traceOf(pipeline, index % 2 ? 7 : 32), JSON.stringify(pipeline)).toEqual(traceOf(pipeline, 0));
  for (const [call, [from]] of offer.mock.calls.entries()) taken += offer.mock.results[call].value - from;
  expect(taken).toBeGreaterThan(3000);
});
