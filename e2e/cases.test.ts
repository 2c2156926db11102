import { describe, test } from 'vitest';
import { EventFiles } from '../main/host/event-files';
import { finish } from '../shared/base/work';
import { runPipeline } from '../shared/engine/run';
import { resultOf } from '../shared/insight/result';
import { CASES, expectCase, readCases } from '../shared/testing/cases';

const FILES = [
  'flink-windows',
  'flink-graphs',
  'flink-sql',
  'flink-crashes',
  'streaming-systems',
  'operators',
  'crashes',
  'sinks',
  'findings',
  'mistakes',
  'imports',
  'spark',
  'fraud-models',
  'kafka-streams',
];

describe.each(FILES)('%s', (file) => {
  test.each(readCases(file))('$name', ({ pipeline, expected }) => {
    const loader = new EventFiles().loader(`${CASES}case.tidemark.json`);
    expectCase(resultOf(finish(runPipeline(pipeline, loader))), expected);
  });
});
