import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { withSettings } from '../../shared/schema/edits';
import { detached } from '../../shared/sql';
import { readCases } from '../../shared/testing/cases';
import { changelogSource, envelopes } from '../../shared/testing/changelogs';
import { rowsAt } from '../../shared/testing/findings';
import { chain, rowsSource, twoSided, windowed } from '../../shared/testing/pipelines';
import { AWKWARD_JOB, computing, drawnFrom, exported, EXPRESSIONS } from '../../shared/testing/sql-exports';
import { tidemark } from '../cli/tidemark';
import { AGREES, onFlink } from './scripts-on-flink';
import { submit } from './submit';

const example = (name) => JSON.parse(readFileSync(`${root}examples/${name}.tidemark.json`, 'utf8'));
const sqlCase = (file, wanted) => drawnFrom(readCases(`sql/${file}`).find(({ name }) => name === wanted));
const rows = rowsAt([1], [4, 4, 'b'], [7], [12, 12, 'b'], [3, 15], [26], [41, 41, 'b']).map((row, v) => ({
  ...row,
  v,
}));

const CDC = chain([
  changelogSource(
    envelopes([1, 1, { k: 'a', v: 1 }], [2, 2, { k: 'a', v: 4 }], [3, 1, { k: 'b', v: 2 }], [4, 2]),
  ),
  { type: 'keyBy', field: 'k' },
  { type: 'groupBy', aggregates: [{ fn: 'avg', field: 'v', as: 'mean' }] },
  { type: 'sink', delivery: 'idempotent' },
]);

const PIPELINES = {
  'the join example': example('join'),
  'a CDC job that joins and totals': detached(example('sql-revenue')),
  'a drawn CDC job': CDC,
  'every classic expression': computing(EXPRESSIONS),
  'times as text, with fractions and offsets': twoSided(
    ['05', '05.1', '06.123456789'].map((second, at) => ({ ts: `2026-03-14T12:00:${second}Z`, at, k: 'a' })),
    ['13:00:07+01:00', '07:00:08.25-05:00', '12:00:09.123Z'].map((clock, at) => ({
      ts: `2026-03-14T${clock}`,
      at,
      k: 'a',
    })),
    { type: 'join', lower: '2s', upper: '3s' },
  ),
  'names that must stay text': AWKWARD_JOB,
  'hopping windows that are no multiple of their slide': windowed(rows, {
    window: { window: { kind: 'hopping', size: '10s', slide: '4s' } },
  }),
  'sessions of two keys': withSettings(
    windowed(rows, { window: { window: { kind: 'session', gap: '7s' } } }),
    'key',
    { field: ['k', 'v'] },
  ),
  'local days': windowed(rows, {
    window: { window: { kind: 'tumbling', size: '1d', timeZone: 'Asia/Tokyo' } },
  }),
  'an enrichment': twoSided(rows, rowsAt([2], [9, 9, 'b'], [30]), { type: 'enrich' }),
  'a full join, as pairs': twoSided(rows, rowsAt([2], [9, 9, 'c']), { type: 'regularJoin', kind: 'full' }),
  'a dedupe': chain([rowsSource(rows), { type: 'keyBy', field: 'k' }, { type: 'dedupe' }, { type: 'sink' }]),
  'a pattern with steps after it': sqlCase('mixed', 'matches-counted'),
  'a pattern that reads the clock': sqlCase('patterns', 'processing-time-column'),
  'a NOT IN that meets a NULL': sqlCase('joins', 'not-in'),
  'a multiset': sqlCase('changes', 'group-lists-of-changes'),
};

test("real Flink gives each pipeline's results from its exported SQL", async () => {
  const jobs = Object.values(PIPELINES).map((expected) => ({
    expected,
    scripted: exported(expected).pipeline,
  }));
  const agreements = await onFlink(jobs);
  for (const [at, name] of Object.keys(PIPELINES).entries())
    expect.soft(agreements[at].said, name).toMatch(AGREES);
});

test('verify takes a drawn pipeline with a node that only SQL has through its SQL export', () => {
  const files = scratch();
  const { status, stdout } = tidemark(files, 'verify', files.write('job.json', CDC));
  expect(stdout).toMatch(/^Flink 2\.2 agrees on 5 of 5 results\.\n.*SQL export/s);
  expect(status).toBe(0);
});

test('a script for files runs unchanged on them, and skips a row with no time', async () => {
  const files = scratch();
  const lines = rows.map(({ ts, k }) => `${new Date(ts).toISOString()},${k}\n`);
  files.write('rows.csv', ['ts,k\n', ...lines, 'garbage,a\n'].join(''));
  const source = { events: undefined, file: 'rows.csv', arrivalTime: undefined, skipUnreadable: true };
  files.write('job.json', windowed([], { source, watermark: { delay: '1m' } }));
  const { stdout } = tidemark(files, 'export', 'job.json', '--to', 'flink-sql', '--connector', 'filesystem');
  const { ended } = await submit(files, stdout);
  await ended;
  const written = readdirSync(files.path('out/out')).flatMap((part) =>
    files.read(`out/out/${part}`).trim().split('\n'),
  );
  const counts = written
    .map((line) => JSON.parse(line))
    .map(({ k, windowStart, n }) => `${k} ${windowStart.slice(17)} ${n}`);
  expect(counts.sort()).toEqual(['a 00 3', 'a 20 1', 'b 00 1', 'b 10 1', 'b 40 1']);
});
