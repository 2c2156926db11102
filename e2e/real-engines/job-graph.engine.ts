import { expect, test } from 'vitest';
import { rowsAt } from '../../shared/testing/findings';
import { chain, rowsSource } from '../../shared/testing/pipelines';
import { sideBySide } from '../../shared/testing/subtasks';
import { exported, runJavaTest } from './exported-project';

const source = { ...rowsSource(rowsAt(...[0, 1, 2, 3].map((n) => [n, n, 'a', n]))), id: 'in' };
const [watermark, keyBy] = [
  { id: 'wm', type: 'watermark' },
  { id: 'key', type: 'keyBy', field: 'k' },
];
const filter = (id) => ({ id, type: 'filter', where: 'true' });
const window = {
  id: 'win',
  type: 'window',
  window: { kind: 'tumbling', size: '10s' },
  aggregates: [{ fn: 'count', as: 'n' }],
};
const sink = (id) => ({ id, type: 'sink', delivery: 'transactional' });

const PIPELINE = sideBySide(
  {
    keyed: chain([source, watermark, filter('before'), keyBy, window, filter('after'), sink('out')]),
    all: chain([source, watermark, window, filter('after'), sink('out')]),
    // One name starts the other, up to what Flink appends to a prefix.
    'all-out': chain([source, filter('before'), watermark, keyBy, filter('after'), sink('0')]),
  },
  { parallelism: 2, checkpointEvery: '10s' },
);

/** By operator, given the job's parallelism. The sources have four partitions. */
const subtasksAt = (parallelism) => ({
  'keyed-in': Math.min(parallelism, 4),
  'keyed-before': Math.min(parallelism, 4),
  'keyed-win': parallelism,
  'keyed-after': parallelism,
  'keyed-out': parallelism,
  'all-in': Math.min(parallelism, 4),
  'all-win': 1,
  'all-after': 1,
  'all-out': 1,
  'all-out-in': 1,
  'all-out-before': 1,
  'all-out-wm': 1,
  'all-out-after': parallelism,
  'all-out-0': parallelism,
});

test("in Flink's graph the parallelism reaches the operators, and no two sinks share a prefix", () => {
  const files = exported(PIPELINE);
  const runs = [
    ['--resume chk-1', 2],
    ['--parallelism 3', 3],
    ['-p 6', 6],
    ['-p 6 --parallelism 1', 1],
    ['--group pipeline-all', 2],
    ['--keyed-in.topic other', 2],
  ];
  files.write('job/arguments.txt', runs.map(([line]) => `--kafka 127.0.0.1:1 ${line}`).join('\n'));
  runJavaTest(files, 'GraphTest');
  const graphs = JSON.parse(files.read('job/target/graphs.json'));

  for (const [index, [line, parallelism]] of runs.entries()) {
    const found = graphs[index].map(
      ({ name, subtasks }) => `${name.replace(/^Source: |: (Writer|Committer)$/, '')} ${subtasks}`,
    );
    const expected = Object.entries(subtasksAt(parallelism)).map((entry) => entry.join(' '));
    expect(new Set(found), line).toEqual(new Set(expected));
  }

  const [resumed, rescaled, , , ...deployments] = graphs.map((operators) => [
    ...new Set(operators.flatMap(({ prefix }) => prefix ?? [])),
  ]);
  expect(rescaled).toEqual(resumed);
  const prefixes = [resumed, ...deployments].flat();
  expect(prefixes.map((prefix) => prefixes.filter((other) => other.startsWith(prefix)).length)).toEqual(
    Array(9).fill(1),
  );
});
