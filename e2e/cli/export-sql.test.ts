import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { withSettings } from '../../shared/schema/edits';
import { tidemark } from './tidemark';

const exporting = (files, ...args) => tidemark(files, 'export', 'job.json', '--to', 'flink-sql', ...args);
const countsIn = ({ stdout }) =>
  JSON.parse(stdout).sinks.out.map(({ at, record }) => [at, record.card, record.n]);
const COUNTS = [
  [15_000, 'A', 2],
  [15_000, 'B', 1],
  [16_000, 'A', 1],
];
const { events } = countByCard().nodes[0];

test('a script runs on the dump of its pipeline, and its notes keep out of it', () => {
  const files = scratch();
  const lines = events.map(({ at, ...value }, offset) =>
    JSON.stringify({
      topic: 'cards',
      partition: 0,
      offset,
      tstype: 'logappend',
      ts: at,
      payload: JSON.stringify(value),
    }),
  );
  files.write('dump.jsonl', lines.join('\n'));
  files.write(
    'job.json',
    countByCard({ file: 'dump.jsonl', arrivalTime: 'kafka.timestamp', partition: 'kafka.partition' }),
  );
  const { stdout, stderr } = exporting(files, '--brokers', 'kafka-1:9093,kafka-2:9093');
  expect(stdout).toContain(
    "'topic' = 'cards',\n  'properties.bootstrap.servers' = 'kafka-1:9093,kafka-2:9093'",
  );
  expect(stderr).toMatch(/^tidemark: note: /);
  expect(stderr).not.toContain('--pipeline');
  files.write('job.sql', stdout);
  expect(countsIn(tidemark(files, 'run', 'job.sql', '--table', 'in=dump.jsonl', '--json'))).toEqual(COUNTS);
});

test('--pipeline keeps the rows of a CSV file, and when they arrived', () => {
  const files = scratch();
  files.write('rows.csv', ['ts,at,card', ...events.map((row) => Object.values(row).join())].join('\n'));
  files.write('job.json', countByCard({ file: 'rows.csv' }));
  files.write('sql/.keep', '');
  expect(exporting(files, '--out', 'job.sql').stdout).toMatch(
    /the same 3 results as the pipeline.*--pipeline FILE/s,
  );
  exporting(files, '--pipeline', 'sql/job.json');
  expect(JSON.parse(files.read('sql/job.json')).script).toBe(files.read('job.sql'));
  expect(countsIn(tidemark(files, 'run', 'sql/job.json', '--json'))).toEqual(COUNTS);
});

test.each([
  [['--out', 'job.json'], 'would write over this file'],
  [['--out', 'job.sql', '--pipeline', './job.sql'], 'would write over this file'],
  [['--out', 'job.json', '--force'], 'would write over this file'],
  [['--to', 'mermaid', '--out', 'job.json'], 'would write over this file'],
  [['--out', 'job.sql', '--pipeline', 'absent/job.json'], 'no such file or folder'],
  [['--out', 'job.sql', '--pipeline', '.', '--force'], 'This is not a file'],
  [['--brokers', 'user:secret@host'], 'HOST:PORT'],
  [['--to', 'mermaid', '--connector', 'kafka'], '--connector is only for --to flink-sql'],
])('%j is refused, and nothing is written', (args, cause) => {
  const files = scratch();
  files.write('job.json', countByCard());
  const { status, stderr } = exporting(files, ...args);
  expect([status, existsSync(files.path('job.sql')), JSON.parse(files.read('job.json'))]).toEqual([
    2,
    false,
    countByCard(),
  ]);
  expect(stderr).toContain(cause);
});

test.each([
  ['job.sql', 'sql.json'],
  ['sql.json', 'job.sql'],
])('other content in %s is replaced only with --force, and %s waits for that', (taken, free) => {
  const files = scratch();
  const both = (...more) => exporting(files, '--out', 'job.sql', '--pipeline', 'sql.json', ...more);
  files.write('job.json', countByCard());
  files.write(taken, 'mine');
  expect(both()).toMatchObject({ status: 2, stderr: expect.stringMatching(`${taken}.*add --force`) });
  expect([files.read(taken), existsSync(files.path(free))]).toEqual(['mine', false]);
  expect(both('--force').status).toBe(0);
  expect(files.read(taken)).toContain('CREATE TABLE');
  expect(both().status).toBe(0);
});

test.each([
  ['parts/rows.jsonl', 'parts/rows.jsonl'],
  ['parts/rows.jsonl', 'link/rows.jsonl'],
  ['parts', 'parts/rows.jsonl'],
])('--force leaves the rows of %s alone, as %s', (file, out) => {
  const files = scratch();
  const rows = events.map((row) => JSON.stringify(row)).join('\n');
  files.write('parts/rows.jsonl', rows);
  symlinkSync(files.path('parts'), files.path('link'), 'junction');
  files.write('job.json', countByCard({ file }));
  expect(exporting(files, '--out', out, '--force').stderr).toContain('would write over this file');
  expect(files.read('parts/rows.jsonl')).toBe(rows);
});

test('allowed lateness is refused by name, with the way to the Java export', () => {
  const files = scratch();
  files.write('job.json', withSettings(countByCard(), 'win', { allowedLateness: '5s' }));
  expect(exporting(files)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/node "win", allowedLateness: Allowed lateness .* --to flink\.\n$/),
  });
});
