import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { measure, totalsOf } from '../../bench/measure.mjs';
import { writeWorkload } from '../../bench/workload.mjs';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { cli, root } from '../../scripts/built.mjs';
import { tidemark } from './tidemark';

function run(pipeline, ...options) {
  const files = scratch();
  files.write('job.json', pipeline);
  files.write('events.csv', 'ts,at,card\n2026-01-01T00:00:01Z,2026-01-01T00:00:01Z,Z\n');
  files.write(
    'broken.csv',
    'ts,at,card\n2026-01-01T00:00:01Z,2026-01-01T00:00:01Z,Z\nsoon,2026-01-01T00:00:02Z,Z\n',
  );
  return tidemark(files, 'run', 'job.json', ...options);
}

const counts = ({ stdout }) => JSON.parse(stdout).sinks.out.map(({ record }) => [record.card, record.n]);

test('JSON escapes every control and direction character, and stands for the same value', () => {
  const ranges = [
    [0, 0x1f],
    [0x7f, 0x9f],
    [0x61c, 0x61c],
    [0x200e, 0x200f],
    [0x2028, 0x202e],
    [0x2066, 0x2069],
  ];
  const unsafe = ranges.flatMap(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, at) => String.fromCharCode(from + at)),
  );
  const card = `é\\${unsafe.join('\\')}😀`;
  const printed = run(countByCard({ events: [{ ts: 1, at: 1, card }] }), '--json');
  expect(unsafe.filter((character) => character !== '\n' && printed.stdout.includes(character))).toEqual([]);
  expect(counts(printed)).toEqual([[card, 1]]);
});

test('prints the result as JSON', () => {
  const { status, stdout, stderr } = run(countByCard(), '--json');
  expect([status, stderr]).toEqual([0, '']);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ late: { win: 1 }, metrics: { recordsRead: 5 } });
  expect(result.sinks.out[0]).toEqual({
    at: 15_000,
    record: { card: 'A', windowStart: 0, windowEnd: 10_000, n: 2 },
    pane: { timing: 'on-time', index: 0, retraction: false },
  });
});

// The file stays as it is: a later format reads it through its migrations.
test('a version 1 file of every node type always opens, and means the same', () => {
  const { stdout } = tidemark(scratch(), 'run', `${root}shared/testing/version-1.tidemark.json`, '--json');
  const { sinks, findings } = JSON.parse(stdout);
  expect(sinks.totals).toMatchObject([{ record: { card: 'A', total: 1200 } }]);
  expect(sinks.firsts).toMatchObject([{ record: { amount: 5, n: 1 } }]);
  // Both payments have a limit, and only the first is within a second of it.
  expect(sinks.paired.map(({ record }) => record.left.amount).sort((a, b) => a - b)).toEqual([5, 5, 7]);
  expect(findings.map(({ code }) => code)).not.toContain('unknown-field');
});

test('prints a table otherwise', () => {
  expect(run(countByCard()).stdout.split('\n').slice(0, 8)).toEqual([
    'out: 3 rows',
    'visible at (UTC)     card  windowStart          windowEnd            n  pane',
    '-------------------  ----  -------------------  -------------------  -  -------',
    '1970-01-01 00:00:15  A     1970-01-01 00:00:00  1970-01-01 00:00:10  2  on-time',
    '1970-01-01 00:00:15  B     1970-01-01 00:00:00  1970-01-01 00:00:10  1  on-time',
    '1970-01-01 00:00:16  A     1970-01-01 00:00:10  1970-01-01 00:00:20  1  on-time',
    '',
    '5 rows read, 1 late at win.',
  ]);
});

test("users' text cannot drive the terminal", () => {
  const { stdout } = run(countByCard({ events: [{ ts: 1, at: 1, card: '\x1b[2J\n\x9b\u202e' }] }));
  expect(stdout).toContain('\\u001b[2J\\n\\u009b\\u202e');
});

test('--events is named from the working folder, and replaces inline rows', () => {
  expect(counts(run(countByCard(), '--events', 'events.csv', '--json'))).toEqual([['Z', 1]]);
});

test("--engine takes the place of the file's", () => {
  const pipeline = { ...countByCard(), run: { engine: 'unheard-of' } };
  expect([run(pipeline).status, run(pipeline, '--engine', 'flink').status]).toEqual([2, 0]);
});

describe('a long result', () => {
  const events = Array.from({ length: 5000 }, (_, i) => ({ ts: i, at: i, card: `card ${i}` }));

  test('comes whole as JSON, and shortened as a table', () => {
    expect(counts(run(countByCard({ events }), '--json'))).toHaveLength(5000);
    expect(run(countByCard({ events })).stdout).toContain('… and 4,900 more');
    expect(run(countByCard({ events }), '--all').stdout).toContain('card 4999');
  });

  // Windows has no bash.
  test.skipIf(process.platform === 'win32')('ends quietly when its reader leaves', () => {
    const file = scratch().write('job.json', countByCard({ events }));
    const line = 'set -o pipefail; "$@" --json | head -1';
    const ended = spawnSync('bash', ['-c', line, '-', process.execPath, cli, 'run', file], {
      encoding: 'utf8',
    });
    expect(ended).toMatchObject({ status: 0, stdout: '{\n', stderr: '' });
  });
});

test("agrees with the benchmark's bare loop", () => {
  const paths = writeWorkload(scratch().folder, 70_000);
  const expected = measure(`${root}bench/bare-loop.mjs`, paths.events).printed;
  expect(expected.late).toBeGreaterThan(0);
  expect(totalsOf(measure(cli, 'run', paths.pipeline, '--json').printed)).toEqual(expected);
});

function changed(index, settings) {
  const pipeline = countByCard();
  Object.assign(pipeline.nodes[index], settings);
  return pipeline;
}

const cycle = {
  version: 1,
  nodes: [
    countByCard().nodes[0],
    { id: 'both', type: 'union' },
    { id: 'pass', type: 'filter', where: 'true' },
  ],
  edges: [
    { from: 'in', to: 'both' },
    { from: 'both', to: 'pass' },
    { from: 'pass', to: 'both' },
  ],
};

test.each([
  ['broken JSON', '{\n"version": 1,,', /line 2, column 14: This is not valid JSON/],
  ['a newer version', { version: 99 }, /version 99/],
  ['an unknown node type', changed(1, { type: 'wotermark' }), /node "wm".*"wotermark"/],
  ['a wrong value', changed(1, { delay: 'soon' }), /node "wm", delay: .*"soon"/],
  ['a cycle', cycle, /cycle|loop/],
  ['a missing event file', countByCard({ file: 'gone.csv' }), /gone\.csv/],
  ['a missing column', countByCard({ file: 'events.csv', eventTime: 'when' }), /"when"/],
  ['an unreadable time', countByCard({ file: 'broken.csv' }), /broken\.csv, line 3: .*"soon"/],
])('%s gets one line with the file, the place and the cause', (_, pipeline, cause) => {
  const { status, stdout, stderr } = run(pipeline, '--json');
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^tidemark: job\.json: .*\n$/);
  expect(stderr).toMatch(cause);
});
