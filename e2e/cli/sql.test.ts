import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { tidemark } from './tidemark';

const NOON = Date.UTC(2026, 2, 14, 12);
const JOB = `CREATE TABLE orders (
  id BIGINT,
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH ('connector' = 'kafka', 'format' = 'json', 'properties.ssl.key.password' = 'hunter2');
SELECT window_end, COUNT(*) AS n, MAX(id) AS newest
FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND)
GROUP BY window_start, window_end;
`;
const clock = (second) => `2026-03-14 12:00:${String(second).padStart(2, '0')}`;
/** The third row is late. No double holds the ids. */
const ROWS = [1, 21, 8, 22].map((second, n) => [`900719925474099${n + 3}`, clock(second)]);
const DUMP = ROWS.map(([id, ts], offset) =>
  JSON.stringify({
    topic: 'orders',
    partition: 0,
    offset,
    tstype: 'logappend',
    ts: NOON + offset * 10_000,
    payload: `{"id": ${id}, "ts": "${ts}"}`,
  }),
).join('\n');
const RESULT = [
  { window_end: NOON + 10_000, n: 1, newest: '9007199254740993' },
  { window_end: NOON + 30_000, n: 2, newest: '9007199254740996' },
];
const TABLE = ['--table', 'orders=orders.jsonl'];

function folder(script = JOB) {
  const files = scratch();
  files.write('job.sql', script);
  files.write('orders.jsonl', DUMP);
  return files;
}

const recordsIn = ({ stdout }) => JSON.parse(stdout).sinks.result.map(({ record }) => record);

describe('a script', () => {
  test('runs on a dump, however an editor saved it', () => {
    const windows = JOB.replaceAll('\n', '\r\n');
    for (const text of [JOB, `\uFEFF${windows}`, Buffer.from(`\uFEFF${windows}`, 'utf16le')])
      expect(recordsIn(tidemark(folder(text), 'run', 'job.sql', ...TABLE, '--json'))).toEqual(RESULT);
  });

  test('reads CSV by its header, or with none, by position', () => {
    const files = folder(JOB.replace("'json'", "'csv'"));
    const lines = (order) => ROWS.map((row) => order(row).join()).join('\n');
    files.write('named.csv', `TS,id\n${lines((row) => row.toReversed())}`);
    files.write(
      'bare.csv',
      lines((row) => row),
    );
    for (const file of ['named.csv', 'bare.csv'])
      expect(
        recordsIn(tidemark(files, 'run', 'job.sql', '--table', `orders=${file}`, '--json')).at(-1),
      ).toEqual(RESULT[1]);
  });

  test('goes by its CSV delimiter, and warns of a first line that may be a row', () => {
    const files = folder(
      "CREATE TABLE orders (a STRING, b STRING) WITH ('format' = 'csv', 'csv.field-delimiter' = ';'); SELECT * FROM orders",
    );
    files.write('words.csv', 'x;Smith, J, Jr\ny;Doe, A, Sr\n');
    const run = tidemark(files, 'run', 'job.sql', '--table', 'orders=words.csv', '--json');
    expect(recordsIn(run)).toEqual([{ a: 'y', b: 'Doe, A, Sr' }]);
    expect(JSON.parse(run.stdout).findings[0]).toMatchObject({ code: 'unsure-header', severity: 'warning' });
  });

  test('becomes a pipeline file that gives the same, and has no secret', () => {
    const files = folder();
    expect(tidemark(files, 'new', 'job.sql', ...TABLE, '--out', 'job.tidemark.json').status).toBe(0);
    expect(JSON.parse(readFileSync(files.path('job.tidemark.json'), 'utf8')).script).toBe(
      JOB.replace('hunter2', '*******'),
    );
    const run = tidemark(files, 'run', 'job.tidemark.json', '--json');
    expect([recordsIn(run), run.stderr]).toEqual([RESULT, '']);
  });

  test('leaves its last window open with --end hold', () => {
    expect(recordsIn(tidemark(folder(), 'run', 'job.sql', ...TABLE, '--end', 'hold', '--json'))).toEqual([
      RESULT[0],
    ]);
  });

  test('has its fix printed as a diff', () => {
    const { status, stdout } = tidemark(folder(), 'check', 'job.sql', ...TABLE);
    expect(status).toBe(1);
    expect(stdout).toContain(
      "4 -   WATERMARK FOR ts AS ts - INTERVAL '5' SECOND\n       4 +   WATERMARK FOR ts AS ts - INTERVAL '12' SECOND\n",
    );
  });

  test.each([
    [['why', '--row', '3'], /dropped/],
    [['sweep', '--set', 'orders-watermark.delay=5s,20s'], /20s/],
    [['crash-test'], /result/],
    [['compare'], /Kafka Streams/],
    [['export', '--to', 'mermaid'], /result TUMBLE/],
  ])('is taken by %s', ([command, ...options], printed) => {
    const { stdout, stderr } = tidemark(folder(), command, 'job.sql', ...TABLE, ...options);
    expect(stderr).toBe('');
    expect(stdout).toMatch(printed);
    expect(stdout).not.toContain('hunter2');
  });
});

describe('bad input', () => {
  test('in a script is underlined, with no secret', () => {
    const { status, stderr } = tidemark(
      folder(JOB.replace("'hunter2'", "'hunter2' 'topic' = 'a'")),
      'run',
      'job.sql',
    );
    expect(status).toBe(2);
    expect(stderr.split('\n')).toEqual([
      'tidemark: job.sql: line 5, column 83: A comma must follow this.',
      "  5 | …ormat' = 'json', 'properties.ssl.key.password' = '*******' 'topic' = '*');",
      `    | ${' '.repeat(50)}^^^^^^^^^`,
      '',
    ]);
  });

  test.each([
    [[], /line 1, column 1: The table orders has no rows\. Give it a file with --table orders=FILE/],
    [['--table', 'order=orders.jsonl'], /reads no such table\. Did you mean "orders"\?/],
    [['--table', 'orders.jsonl'], /Write it as NAME=FILE/],
    [[...TABLE, ...TABLE], /two files/],
  ])('with %j names its cause', (options, cause) => {
    const { status, stderr } = tidemark(folder(), 'run', 'job.sql', ...options);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  });

  test.each([
    [['why', '--row', '99'], '--row 99 is past the end of "orders"'],
    [['why', '--node', 'orders', '--where', 'id=1,oops=1'], '--where names "oops"'],
    [['why', '--node', 'orders', '--where', 'oops'], '--where takes fields'],
    [['sweep', '--set', 'orders-watermark.dely=1s'], '--set names no setting "dely" of "orders-watermark"'],
    [
      ['sweep', '--set', 'orders-watermark.delay=soon'],
      '--set orders-watermark.delay: This must be a duration',
    ],
  ])('in the options %j is not laid on the script', ([command, ...options], cause) => {
    const { status, stderr } = tidemark(folder(), command, 'job.sql', ...TABLE, ...options);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`tidemark: job.sql: ${cause}`)]);
    expect(stderr).not.toContain('^');
  });

  test('in a row names the file, the line and the cure', () => {
    const files = folder();
    files.write('orders.jsonl', DUMP.replace(clock(8), clock(8).replace(' ', 'T')));
    expect(tidemark(files, 'run', 'job.sql', ...TABLE).stderr).toMatch(
      /orders\.jsonl, line 3: Flink would fail the job at this row\..*'ISO-8601'/,
    );
  });
});
