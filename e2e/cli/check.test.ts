import { describe, expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { commandsIn, dumpOf, LATE_ORDER, ORDERS, repository, SALES, TABLE } from './repository';

const JOB = 'jobs/sales.sql';
const GITHUB = ['--format', 'github'];
const withLate = () => repository([...ORDERS, LATE_ORDER]);
const lateIn = ({ stdout }) =>
  JSON.parse(stdout)
    .findings.filter(({ code }) => code === 'late-records')
    .map(({ file }) => file);
const lineOf = (text, part) => String(text.split('\n').findIndex((line) => line.includes(part)) + 1);

describe('several files', () => {
  test('are each checked, past one that is bad input', () => {
    const repo = withLate();
    repo.write('bad.sql', 'SELECT FROM');
    repo.write('cards.json', countByCard());
    const { status, stdout, stderr } = repo.run('check', 'bad.sql', JOB, 'cards.json', `./${JOB}`, ...TABLE);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^tidemark: bad\.sql: line 1, column 8/)]);
    expect(stdout.split('\n\n')).toEqual([
      'bad.sql\n  It could not be checked.',
      expect.stringMatching(/^jobs\/sales\.sql\n {2}warning: 1 of 4 rows was dropped.*\n {4}fix: /),
      expect.stringMatching(/^cards\.json\n {2}warning: 1 of 5 rows was dropped/),
      expect.stringMatching(/^2 files checked: 2 warnings.* 1 file could not be checked: bad\.sql\.\n$/),
    ]);
  });

  test('exit 1 if any has a warning, and else 0', () => {
    const repo = repository();
    repo.write('jobs/copy.sql', SALES);
    repo.write('cards.json', countByCard());
    expect(repo.run('check', 'cards.json', JOB, ...TABLE).status).toBe(1);
    expect(repo.run('check', 'jobs/copy.sql', JOB, ...TABLE).status).toBe(0);
  });

  test('share a table, unless one is given its own', () => {
    const repo = withLate();
    repo.write('b.sql', SALES);
    repo.write('calm.jsonl', dumpOf(ORDERS));
    const check = (...more) => lateIn(repo.run('check', JOB, 'b.sql', '--json', ...more, ...TABLE));
    expect(check()).toEqual([JOB, 'b.sql']);
    expect(check('--table', `./${JOB}:orders=calm.jsonl`)).toEqual(['b.sql']);
  });

  test.each([
    ['order=x', /none of the files has such a table\. Did you mean "orders"\?/],
    ['c.sql:orders=x', /"c\.sql" is not among them/],
    ['b.sql:order=x', /b\.sql: --table names "order", but the job reads no such table/],
  ])('refuse --table %s', (binding, cause) => {
    const repo = repository();
    repo.write('b.sql', SALES);
    const { status, stderr } = repo.run('check', JOB, 'b.sql', ...TABLE, '--table', binding);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  });

  test('do not call a table unknown that a broken script may have', () => {
    const repo = repository();
    repo.write('b.sql', 'CREATE TABLE refunds (');
    expect(repo.run('check', JOB, 'b.sql', ...TABLE, '--table', 'refunds=x').stderr).not.toContain('--table');
  });

  test('all get standard input', () => {
    const repo = repository();
    repo.write('b.sql', SALES);
    const input = dumpOf([...ORDERS, LATE_ORDER]);
    expect(lateIn(repo.runWith({ input }, 'check', JOB, 'b.sql', '--events', '-', '--json'))).toEqual([
      JOB,
      'b.sql',
    ]);
  });

  test('have the JSON that --format json gives one, while --json keeps its own for one', () => {
    const repo = withLate();
    const json = (...args) => JSON.parse(repo.run('check', JOB, ...args, ...TABLE).stdout);
    const [plain, one] = [json('--json'), json('--format', 'json')];
    expect(Object.keys(plain)).toEqual(['findings']);
    expect(plain.findings[0]).not.toHaveProperty('file');
    expect(one).toEqual({
      findings: plain.findings.map((finding) => ({ file: JOB, ...finding })),
      files: [JOB],
      badInput: [],
      counts: { error: 0, warning: 1, notice: plain.findings.length - 1 },
    });
    expect(json('no.sql', '--json')).toEqual({
      ...one,
      files: [JOB, 'no.sql'],
      badInput: [{ file: 'no.sql', message: expect.stringContaining('no such file') }],
    });
  });
});

describe('annotations', () => {
  test("mark a finding's SQL, with its fixes, however lines end", () => {
    const repo = withLate();
    repo.write(JOB, `\uFEFF${SALES.replaceAll('\n', '\r\n')}`);
    const { status, stdout } = repo.run('check', JOB, ...TABLE, ...GITHUB);
    expect(status).toBe(1);
    expect(commandsIn(stdout)[0]).toEqual({
      command: 'warning',
      file: JOB,
      line: '10',
      endLine: '10',
      col: '6',
      endColumn: String(SALES.split('\n')[9].length),
      title: 'late-records',
      message: expect.stringMatching(/^1 of 4 rows .*\n {2}fix: .*\n +5 - +WATERMARK.*\n +5 \+ +WATERMARK/),
    });
  });

  test('mark the node in a pipeline file, also in one that keeps a script', () => {
    const repo = withLate();
    repo.write('cards.json', JSON.stringify(countByCard(), null, 2));
    repo.run('new', JOB, ...TABLE, '--out', 'kept.json');
    const found = commandsIn(repo.run('check', 'cards.json', 'kept.json', ...GITHUB).stdout);
    expect(found.filter(({ title }) => title === 'late-records')).toMatchObject([
      { file: 'cards.json', line: lineOf(repo.read('cards.json'), '"id": "win"') },
      { file: 'kept.json', line: lineOf(repo.read('kept.json'), '"id": "sales-tumble"') },
    ]);
  });

  test('mark bad input of every kind, with no secret', () => {
    const repo = repository();
    const cards = JSON.stringify(countByCard(), null, 2);
    const bad = {
      'comma.sql': SALES.replace("'hunter2'", "'hunter2' 'topic' = 'a'"),
      'rows.sql': `\n${SALES}`,
      'syntax.json': '{\n"version": 1\n"nodes": []}',
      'setting.json': cards.replace('"10s"', '"ten"'),
      'edge.json': cards.replace('"to": "out"', '"to": "nowhere"'),
      'kept.json': '{"version": 1, "nodes": [],\n"script": "SELECT FROM"}',
      'latin.sql': Buffer.from('\n\n-- Köln', 'latin1'),
    };
    for (const [name, text] of Object.entries(bad)) repo.write(name, text);
    const { status, stdout, stderr } = repo.run('check', ...Object.keys(bad), 'no.sql', 'jobs', ...GITHUB);
    expect(status).toBe(2);
    expect(stdout + stderr).not.toContain('hunter2');
    const found = commandsIn(stdout);
    expect(new Set(found.map(({ command, title }) => `${command} ${title}`))).toEqual(
      new Set(['error bad-input']),
    );
    expect(found.map(({ file, line }) => [file, line])).toEqual([
      ['comma.sql', '6'],
      ['rows.sql', '2'],
      ['syntax.json', '3'],
      ['setting.json', lineOf(cards, '"size"')],
      ['edge.json', lineOf(cards, '"to": "out"')],
      ['kept.json', '2'],
      ['latin.sql', '3'],
      ['no.sql', undefined],
      ['jobs', undefined],
    ]);
    // It spans lines, so it may have no columns.
    expect(found[1]).toEqual(expect.not.objectContaining({ col: expect.anything() }));
  });

  test('name a file from the root of its repository', () => {
    const repo = repository();
    repo.write('app/sub/a, 100%2C.sql', 'SELECT');
    const fileFrom = (env) =>
      commandsIn(repo.runWith({ cwd: 'app/sub', env }, 'check', 'a, 100%2C.sql', ...GITHUB).stdout)[0].file;
    expect(fileFrom({})).toBe('app/sub/a, 100%2C.sql');
    repo.write('app/.git/HEAD', '');
    expect(fileFrom({ GITHUB_WORKSPACE: '' })).toBe('sub/a, 100%2C.sql');
    repo.write('app/sub/.git', 'gitdir: ../.git/modules/sub');
    expect(fileFrom({})).toBe('sub/a, 100%2C.sql');
  });
});

test('text in rows, names and scripts never acts as a workflow command', () => {
  const repo = repository();
  const text = 'a\n::notice::b ##[warning]c %0A';
  const events = [{ ts: 0, at: 0, card: text }];
  repo.write('job.json', JSON.stringify(countByCard({ events })).replaceAll('"out"', '" ::notice ::out"'));
  repo.write('bad.sql', 'SELECT FROM -- ##[warning]c %0A');
  repo.write('none.json', { sinks: { ' ::notice ::out': [] }, late: {} });
  const printed = (...args) => {
    const { stdout, stderr } = repo.run(...args);
    return stdout + stderr;
  };
  for (const more of [[], ['--json'], ['--expect', 'none.json']]) {
    const output = printed('run', 'job.json', ...more);
    expect([commandsIn(output), output]).toEqual([[], expect.stringContaining('warning]c')]);
  }
  expect(Object.values(JSON.parse(printed('run', 'job.json', '--json')).sinks)[0][0].record.card).toBe(text);
  expect(commandsIn(printed('check', 'bad.sql', ...GITHUB))).toMatchObject([
    { command: 'error', message: expect.stringContaining('warning]c %0A') },
  ]);
});
