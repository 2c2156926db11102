import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';
import { chain } from '../../shared/testing/pipelines';

/** Runs a job with a heap of 128 MB. */
function tightly(nodes, ...options) {
  const files = scratch();
  files.write('job.json', chain([...nodes, { id: 'out', type: 'sink' }]));
  const args = ['--max-old-space-size=128', cli, 'run', 'job.json', ...options];
  return spawnSync(process.execPath, args, { cwd: files.folder, encoding: 'utf8', maxBuffer: Infinity });
}

const source = (keys) => ({ type: 'source', generate: { rate: 1000, duration: '30s', keys } });

test.each([[[]], [['--json']]])(
  'a result that would not fit in the heap is printed all the same: %j',
  (options) => {
    const unnest = { type: 'unnest', of: `ARRAY[${'1, '.repeat(29)}1]`, as: 'item' };
    const { status, stdout, stderr } = tightly([source(5), unnest], ...options);
    expect([status, stderr]).toEqual([0, '']);
    if (options.length === 0) expect(stdout).toContain('out: 900,000 rows');
    else expect(JSON.parse(stdout).sinks.out).toHaveLength(900_000);
  },
  120_000,
);

test('state that would not fit in it is refused, with no stack trace', () => {
  const window = {
    type: 'window',
    window: { kind: 'hopping', size: '1h', slide: '1m' },
    aggregates: [{ fn: 'count', as: 'n' }],
  };
  const { status, stderr } = tightly([
    source(100_000),
    { type: 'watermark', delay: 0 },
    { type: 'keyBy', field: 'key' },
    window,
  ]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^tidemark: job.json: This needs more memory [^\n]* a heap of 128 MB[^\n]*\n$/);
}, 120_000);
