import { describe, test } from 'vitest';
import { expectCase, readCases } from '../testing/cases';
import { resultFor } from '../testing/pipelines';

// The engines' main suite: pipelines in cases/, each with a result and the origin of that result.
// Those that read files are in main/host/file-cases.test.ts.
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

  'spark',
  'fraud-models',
  'kafka-streams',
];

describe.each(FILES)('%s', (file) => {
  test.each(readCases(file))('$name', ({ pipeline, expected }) => expectCase(resultFor(pipeline), expected));
});
