import { InvalidArgumentError } from 'commander';
import { readDuration } from '../../../shared/base/duration';
import { finish } from '../../../shared/base/work';
import { crashTest, type CrashTest, type CrashTestOptions } from '../../../shared/insight/faults/crash-test';
import { describeTrial, describeUnharmed, harmsTo } from '../../../shared/insight/faults/crash-test-words';
import { KEY_GROUPS } from '../../../shared/schema/run-settings';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';

function downtime(text: string): number {
  const duration = readDuration(text);
  if (typeof duration === 'object') throw new InvalidArgumentError(`It ${duration.fault}`);
  if (duration === undefined || duration < 0) throw new InvalidArgumentError('Give a duration such as 30s.');
  return duration;
}

const wholeUpTo =
  (most: number, wanted: string) =>
  (text: string): number => {
    if (!/^[1-9]\d*$/.test(text) || Number(text) > most) throw new InvalidArgumentError(`Give ${wanted}.`);
    return Number(text);
  };

function* reportLines(report: CrashTest): Generator<string> {
  yield describeTrial(report);
  for (const [id, sink] of Object.entries(report.sinks)) {
    const harms = harmsTo(sink, report.tried);
    yield '';
    if (harms.length === 0) yield `${id}: ${describeUnharmed(sink)}`;
    for (const { headline, message, fault } of harms) {
      yield `${id}: ${headline}.`;
      yield `  ${message}`;
      yield `  To replay it: "faults": [${JSON.stringify(fault)}]`;
    }
  }
}

export const command = pipelineCommand(
  'crash-test',
  'crash a pipeline at every moment, and print what its sinks lose, repeat or change',
)
  .option(
    '--down-for <duration>',
    "the downtime of each crash (default: that of the file's first crash, else 1s)",
    downtime,
  )
  .option(
    '--parallelism <n>',
    'the subtasks of each restart',
    wholeUpTo(KEY_GROUPS, `a whole number from 1 to ${KEY_GROUPS}`),
  )
  .option('--crashes <n>', 'the most crashes to try, or "all" (default: fewer the longer the run)', (text) =>
    text === 'all' ? Infinity : wholeUpTo(Infinity, 'a whole number from 1, or "all"')(text),
  )
  .option('--json', 'print the report as JSON')
  .action((file: string, options: Overrides & Omit<CrashTestOptions, 'pipeline'> & { json?: boolean }) =>
    withPipeline(file, options, ({ pipeline, loader }) => {
      const report = finish(crashTest(loader, { ...options, pipeline }));
      if (!report.safe) process.exitCode = 1;
      return options.json ? printJson(report) : print(reportLines(report));
    }),
  );
