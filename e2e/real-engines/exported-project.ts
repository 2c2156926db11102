import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { tidemark } from '../cli/tidemark';
import { succeed } from './kafka-broker';

/** Exports a pipeline to the folder `job` of `files`. */
export function exported(pipeline, files = scratch()) {
  files.write('job.json', pipeline);
  expect(tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job').status).toBe(0);
  return files;
}

/** Runs a test of jvm/flink-on-kafka in that project, with these system properties. */
export function runJavaTest(files, test, properties = {}) {
  const source = readFileSync(`${root}jvm/flink-on-kafka/${test}.java`, 'utf8');
  files.write(`job/src/test/java/job/${test}.java`, source);
  const defines = Object.entries({ test, ...properties }).map(([name, value]) => `-D${name}=${value}`);
  succeed(files.path('job'), 'mvn', '-B', '-q', 'test', ...defines);
}
