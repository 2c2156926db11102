import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { cli, root } from '../../scripts/built.mjs';
import { finish } from '../../shared/base/work';
import { flinkProject } from '../../shared/export/flink';
import { inlineLoader } from '../../shared/input/inline-loader';
import { withSettings } from '../../shared/schema/edits';
import { readCases } from '../../shared/testing/cases';
import { crashAt } from '../../shared/testing/faults';
import { rowsAt } from '../../shared/testing/findings';
import { chain, rowsSource, twoSided, windowed } from '../../shared/testing/pipelines';
import { IDLE_TOGETHER, returningSubtask, SHAPES, sideBySide } from '../../shared/testing/subtasks';
import { tidemark } from '../cli/tidemark';

const lesson = (path) => JSON.parse(readFileSync(`${root}lessons/${path}.tidemark.json`, 'utf8'));
const spread = (file, every) =>
  readCases(file)
    .filter((_, index) => index % every === 0)
    .map(({ name, pipeline }) => [`${file}: ${name}`, pipeline]);

const AWKWARD = ['a"b\\u0022', '*/ class', 'new\nline', 'at', '価格', 'hashCode', 'A B', 'a b', '${x}'];

/** Three partitions, each out of order. */
const SCATTERED = rowsAt(
  ...Array.from({ length: 30 }, (_, n) => [n + ((n * 7) % 5), n + 5, 'abcde'[n % 5], n % 3]),
);
const [SOURCE, WATERMARK, KEY_BY, WINDOW, SINK] = windowed(SCATTERED).nodes;
const PASS = { id: 'pass', type: 'filter', where: 'ts > 2' };

const PIPELINES = [
  ...spread('flink-windows', 27),
  ...spread('flink-graphs', 18),
  ...spread('flink-sql', 10),
  ...spread('flink-crashes', 6),
  [
    'sessions',
    withSettings(lesson('02-windows/main'), 'window', { window: { kind: 'session', gap: '30s' } }),
  ],
  [
    'local days',
    withSettings(lesson('02-windows/days'), 'window', {
      window: { kind: 'tumbling', size: '1d', timeZone: 'America/New_York' },
    }),
  ],
  ['idleness', withSettings(lesson('03-watermarks/silent'), 'watermark', { idleAfter: '20s' })],
  ['early panes, allowed lateness and the late output', lesson('04-panes/main')],
  ['discarding panes, summed', withSettings(lesson('04-panes/summed'), 'window', { mode: 'discarding' })],
  [
    'discarding panes of hopping windows',
    withSettings(lesson('04-panes/main'), 'window', {
      mode: 'discarding',
      window: { kind: 'hopping', size: '1m', slide: '20s' },
    }),
  ],
  ['a join', lesson('08-joins-and-dedupe/main')],
  ['an enrichment', withSettings(lesson('08-joins-and-dedupe/prices'), 'price-time', { idleAfter: '20s' })],
  ['the trailing fraud rule', lesson('13-design-exercise/main')],
  [
    'a crash with open windows',
    windowed(rowsAt([1], [4], [12], [14, 14, 'b'], [3, 15], [26]), {
      run: { checkpointEvery: '5s', parallelism: 2, faults: [crashAt(18, 4)] },
    }),
  ],
  [
    'source subtasks, with unaligned checkpoints and a crash',
    sideBySide(
      {
        one: returningSubtask(1),
        two: returningSubtask(2),
        three: returningSubtask(3),
        together: IDLE_TOGETHER,
        shapes: SHAPES,
      },
      { checkpointEvery: '3s', unaligned: true, tolerableFailures: 1, faults: [crashAt(44.5)] },
    ),
  ],
  [
    'a parallelism that reaches sources, filters and sinks',
    sideBySide(
      {
        chained: chain([SOURCE, WATERMARK, PASS, KEY_BY, { type: 'dedupe', ttl: '5s' }, SINK]),
        keyed: chain([
          SOURCE,
          KEY_BY,
          PASS,
          WATERMARK,
          { ...KEY_BY, id: 'key2' },
          WINDOW,
          { ...SINK, delivery: 'idempotent' },
        ]),
        latest: twoSided(SCATTERED, SCATTERED, { type: 'enrich', time: 'processing' }),
        again: chain([
          SOURCE,
          WATERMARK,
          KEY_BY,
          WINDOW,
          { ...WATERMARK, id: 'wm2' },
          { ...WINDOW, id: 'win2' },
          SINK,
        ]),
      },
      { parallelism: 3, checkpointEvery: '5s', faults: [crashAt(22)] },
    ),
  ],
  [
    'names that must stay text',
    {
      ...chain([
        rowsSource(
          [1, 2].map((ts) => ({
            ...Object.fromEntries(AWKWARD.map((name) => [name, `${name}${ts}`])),
            ts,
            at: ts,
          })),
          { id: 'class', label: '"); System.exit(1); //' },
        ),
        { id: '*/\n', type: 'map', set: { 'x"': 'field("A B") + "\\"\\\\u0022"' } },
        { id: '../出', type: 'sink' },
      ]),
      name: '</artifactId> & "',
    },
  ],
];

function verified(pipeline) {
  const file = scratch().write('job.json', pipeline);
  return new Promise((resolve) =>
    execFile(process.execPath, [cli, 'verify', file], (_, stdout, stderr) => resolve(stdout + stderr)),
  );
}

describe('real Flink agrees', () => {
  test.each(PIPELINES)('%s', async (_, pipeline) => {
    expect(await verified(pipeline)).toMatch(/^Flink 2\.2 agrees on ([1-9][\d,]*) of \1 results?\.\n/);
  });
});

test('the spread has every operator and its state, so none of them needs Kryo', () => {
  const exported = PIPELINES.flatMap(([, pipeline]) =>
    Object.keys(finish(flinkProject(pipeline, inlineLoader)).files).map((path) => path.split('/').at(-1)),
  );
  const classes = readdirSync(`${root}jvm/flink/src/main/java/job/support`);
  expect(classes.filter((name) => !exported.includes(name))).toEqual([]);
});

test('a job whose state would fall back to Kryo fails', () => {
  const files = scratch();
  files.write('job.json', windowed(rowsAt([1])));
  tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job');
  const state = 'job/src/main/java/job/support/Partial.java';
  files.write(state, files.read(state).replace('public long count;', '$& public java.util.BitSet seen;'));
  const { status, stderr } = tidemark(files, 'verify', 'job.json', '--project', 'job');
  expect(stderr).toMatch(/Generic types have been disabled.*java\.util\.BitSet/);
  expect(status).toBe(2);
});

test('a job whose window size was altered is found out', () => {
  const files = scratch();
  files.write('job.json', windowed(rowsAt([1], [7], [12])));
  tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job');
  const source = 'job/src/main/java/job/Pipeline.java';
  files.write(
    source,
    files.read(source).replace('Windows.of(Duration.ofSeconds(10))', 'Windows.of(Duration.ofSeconds(5))'),
  );
  const { status, stdout } = tidemark(files, 'verify', 'job.json', '--project', 'job');
  expect(stdout).toMatch(
    /agrees on 0 of 2 results.*\nAt 00:00:07 \(frame \d+\), the replay writes nothing like it to out, and Flink writes .*"windowEnd":5000/,
  );
  expect(status).toBe(1);
});
