import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { cli, root } from '../../scripts/built.mjs';
import { commandsIn, dumpOf, LATE_ORDER, ORDERS, repository, SALES, TABLE } from './repository';

const RUN = ['run', 'jobs/sales.sql', ...TABLE];
const EXPECT = [...RUN, '--expect', 'saved/sales.json'];

function withSaved(orders = ORDERS) {
  const repo = repository(orders);
  expect(repo.run(...EXPECT, '--update')).toMatchObject({
    status: 0,
    stdout: 'Wrote saved/sales.json: 3 rows in 1 sink.\n',
  });
  return repo;
}

describe('--expect', () => {
  test('passes on what --update wrote, which has a row on each line and no findings', () => {
    const repo = withSaved();
    const text = repo.read('saved/sales.json');
    expect(Object.keys(JSON.parse(text))).toEqual(['sinks', 'late']);
    expect(text.match(/^ +\{"at":.*\},?$/gm)).toHaveLength(3);
    expect(repo.run(...EXPECT)).toMatchObject({
      status: 0,
      stdout: 'The result matches saved/sales.json: 3 rows in 1 sink.\n',
    });
  });

  test('takes what --json printed, however it was saved, and --update leaves that alone', async () => {
    const repo = repository();
    const printed = repo.run(...RUN, '--json').stdout;
    const windows = `\uFEFF${printed.replaceAll('\n', '\r\n')}`;
    const reworded = JSON.stringify({ ...JSON.parse(printed), findings: [{ code: 'other' }], metrics: {} });
    for (const text of [
      windows,
      Buffer.from(windows, 'utf16le'),
      await format(printed, { parser: 'json' }),
      reworded,
    ]) {
      const path = repo.write('saved/sales.json', text);
      expect(repo.run(...EXPECT, '--update').stdout).toMatch(/^The result matches/);
      expect(readFileSync(path)).toEqual(Buffer.from(text));
    }
  });

  test('shows the last digit that differs, new rows and late counts, and exits 1', () => {
    const repo = withSaved();
    const before = repo.read('saved/sales.json');
    const orders = [ORDERS[0], ['Köln', '12345678901234567.88', 2, 2], ['Rome', '4', 21, 21], LATE_ORDER];
    repo.write('data/orders.jsonl', dumpOf(orders));
    const { status, stdout } = repo.run(...EXPECT);
    expect(status).toBe(1);
    expect(stdout.replace(/ {2}2026-03-14 12:00:\S+ {2}/g, '  TIME  ').split('\n')).toEqual([
      'sales: 3 rows, as before: 1 missing, 1 new and 1 changed.',
      '  missing  TIME  shop Oslo, window_end 2026-03-14 12:00:30, total 4',
      '  new      TIME  shop Rome, window_end 2026-03-14 12:00:30, total 4',
      '  changed  TIME  shop Köln, window_end 2026-03-14 12:00:10',
      '             total: 12345678901234567.89 → 12345678901234567.88',
      '',
      'sales-tumble: 1 late row, was 0.',
      '',
      'The result differs from saved/sales.json. If it should, run this with --update.',
      '',
    ]);
    expect(repo.read('saved/sales.json')).toBe(before);
  });

  test('tells rows that only came later, and shows five unless asked for all', () => {
    const repo = repository();
    const job = (delay) => {
      const events = 'ABCDEFG'.split('').map((card) => ({ ts: 0, at: 1000 + delay, card }));
      return repo.write('job.json', countByCard({ events }));
    };
    repo.run('run', job(0), '--expect', 'cards.json', '--update');
    const { stdout } = repo.run('run', job(2000), '--expect', 'cards.json');
    expect(stdout).toMatch(
      /^out: 7 rows, as before: 7 only moved in time, each 2s later\.\n( {2}moved .*\(2s later\)\n){5} {2}… and 2 more moved\n/,
    );
    expect(
      repo.run('run', 'job.json', '--expect', 'cards.json', '--all').stdout.match(/^ {2}moved/gm),
    ).toHaveLength(7);
  });

  test('keeps values that look alike apart', () => {
    const repo = withSaved();
    const saved = repo.read('saved/sales.json');
    repo.write('saved/sales.json', saved.normalize('NFD').replace('"total":5', '"total":"5"'));
    const { stdout } = repo.run(...EXPECT);
    expect(stdout).toContain('total: "5" → 5');
    expect(stdout).toContain('shop: "Ko\\u0308ln" → Köln');
  });

  test('tells sinks that came and went, as text, JSON and annotations', () => {
    const repo = withSaved();
    repo.write('jobs/sales.sql', SALES.replaceAll(' sales', ' takings'));
    expect(repo.run(...EXPECT).stdout).toMatch(
      /^takings: a new sink, with 3 rows\.\n\nsales: this sink is gone\. It had 3 rows\.\n/,
    );
    const json = repo.run(...EXPECT, '--json');
    expect([json.status, JSON.parse(json.stdout)]).toMatchObject([
      1,
      {
        ...JSON.parse(repo.run(...RUN, '--json').stdout),
        expect: {
          status: 'differs',
          sinks: [
            { sink: 'takings', expected: null, actual: 3, new: { count: 3 } },
            { sink: 'sales', expected: 3, actual: null, missing: { count: 3 } },
          ],
        },
      },
    ]);
    expect(commandsIn(repo.run(...EXPECT, '--format', 'github').stdout)).toMatchObject([
      { command: 'error', file: 'jobs/sales.sql', line: '8', title: 'Differs from saved/sales.json' },
      { command: 'error', file: 'jobs/sales.sql', message: expect.stringContaining('gone') },
    ]);
  });

  test('says how to make a missing file', () => {
    const { status, stdout, stderr } = repository().run(...EXPECT, '--format', 'github');
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^tidemark: saved\/sales\.json: .*--update\.\n$/),
    ]);
    expect(commandsIn(stdout)).toMatchObject([{ command: 'error', file: 'saved/sales.json' }]);
  });

  test.each([[['--update']], [['--format', 'github']], [['--expect', '']]])(
    'is asked for by %j',
    (options) => {
      expect(repository().run(...RUN, ...options)).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining('--expect'),
      });
    },
  );
});

describe('--update', () => {
  test('says what it changed', () => {
    const repo = withSaved();
    repo.write('data/orders.jsonl', dumpOf([['Oslo', '6', 1, 1], ...ORDERS.slice(1)]));
    expect(repo.run(...EXPECT, '--update')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/total: 5 → 6\n\nUpdated saved\/sales\.json: 3 rows in 1 sink\.\n$/),
    });
    expect(repo.run(...EXPECT).status).toBe(0);
  });

  test('replaces an empty file and a conflict', () => {
    const repo = withSaved();
    const good = repo.read('saved/sales.json');
    for (const text of ['', good.replace(/^ +\{"at".*\n/m, '<<<<<<< HEAD\n$&=======\n>>>>>>> other\n')]) {
      repo.write('saved/sales.json', text);
      expect(repo.run(...EXPECT)).toMatchObject({ status: 2, stderr: expect.stringContaining('--update') });
      expect(repo.run(...EXPECT, '--update').status).toBe(0);
      expect(repo.read('saved/sales.json')).toBe(good);
    }
  });

  test('overwrites no other kind of file, nor data that is empty', () => {
    const repo = repository([]);
    repo.write('other.json', countByCard());
    repo.write('client.properties', 'hunter2');
    repo.write('rows.parquet', Buffer.from([0x50, 0xff, 0x00]));
    symlinkSync(repo.path('data'), repo.path('link'), 'junction');
    for (const name of [
      'jobs/sales.sql',
      'link/orders.jsonl',
      'other.json',
      'client.properties',
      'rows.parquet',
    ]) {
      const before = readFileSync(repo.path(name));
      const { status, stderr } = repo.run(...RUN, '--expect', name, '--update');
      expect([status, stderr]).toEqual([2, expect.stringMatching(/not a saved result.*left it as it is/)]);
      expect(stderr).not.toContain('hunter2');
      expect(readFileSync(repo.path(name))).toEqual(before);
    }
  });

  test('writes nothing for a job that is bad input', () => {
    const repo = repository();
    repo.write('data/orders.jsonl', '{"shop": ');
    expect(repo.run(...EXPECT, '--update').status).toBe(2);
    expect(existsSync(repo.path('saved'))).toBe(false);
  });
});

// The workflow is for Linux, and leaves its glob to the shell.
test.skipIf(process.platform === 'win32')(
  'the workflow in docs/ci.md passes, and fails when it should',
  () => {
    const doc = readFileSync(`${root}docs/ci.md`, 'utf8');
    const workflow = /```yaml\n(.*?)\n```/s.exec(doc)[1];
    const [check, compare] = [...workflow.matchAll(/- run: (tidemark .*)/g)].map(([, command]) => command);
    const repo = repository();
    const env = { NODE: process.execPath, CLI: cli };
    const step = (command) => {
      const { status, stdout } = repo.spawn(
        'bash',
        ['-ec', `tidemark() { "$NODE" "$CLI" "$@"; }; ${command}`],
        { env },
      );
      return [
        status,
        ...commandsIn(stdout)
          .filter((each) => each.command !== 'notice')
          .map(({ file, line }) => `${file}:${line}`),
      ];
    };
    expect(workflow.split('\n')).toHaveLength(10);
    expect(step(/```sh\n(.*--update)\n/.exec(doc)[1])).toEqual([0]);
    expect([step(check), step(compare)]).toEqual([[0], [0]]);

    repo.write('jobs/sales.sql', SALES.replace('SUM', 'COUNT'));
    expect(step(compare)).toEqual([1, 'jobs/sales.sql:8']);
    repo.write('jobs/other.sql', SALES);
    repo.write('data/orders.jsonl', dumpOf([...ORDERS, LATE_ORDER]));
    expect(step(check)).toEqual([1, 'jobs/other.sql:10', 'jobs/sales.sql:10']);
  },
);
