import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { rowsAt } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { flinkProject } from '.';

function checkpointCalls(run) {
  const pipeline = windowed(rowsAt([1]), { run: { checkpointEvery: '10s', ...run } });
  const { files, notes } = finish(flinkProject(pipeline, inlineLoader));
  const calls = files['src/main/java/job/Pipeline.java'].matchAll(/getCheckpointConfig\(\)\.(.*);/g);
  return [...[...calls].slice(1).map(([, call]) => call), ...notes];
}

test.each([
  [{}, []],
  [
    { tolerableFailures: 3, concurrentCheckpoints: 2 },
    ['setTolerableCheckpointFailureNumber(3)', 'setMaxConcurrentCheckpoints(2)'],
  ],
  [{ unaligned: true }, ['enableUnalignedCheckpoints()']],
])("the job has the checkpoint settings of %j that are not Flink's defaults", (run, calls) => {
  expect(checkpointCalls(run)).toEqual(calls);
});

test("two jobs of one name differ in their transactions' fingerprint, and other rows do not change it", () => {
  const fingerprint = (second, size) => {
    const pipeline = windowed(rowsAt([second]), { window: { window: { kind: 'tumbling', size } } });
    const { files } = finish(flinkProject(pipeline, inlineLoader));
    return /FINGERPRINT = "(\w+)"/.exec(files['src/main/java/job/Pipeline.java'])[1];
  };
  expect(fingerprint(1, '10s')).toBe(fingerprint(2, '10s'));
  expect(fingerprint(1, '10s')).not.toBe(fingerprint(1, '20s'));
});
