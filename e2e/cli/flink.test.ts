import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';
import { withSettings } from '../../shared/schema/edits';
import { rowsAt } from '../../shared/testing/findings';
import { chain, rowsSource, windowed } from '../../shared/testing/pipelines';
import { tidemark } from './tidemark';

test.each([
  ['win', { mode: 'retracting' }, 'no retractions'],
  ['wm', { strategy: 'perfect' }, 'a perfect watermark'],
  ['wm', { strategy: 'scripted' }, 'a scripted watermark'],
])('the export refuses by name at %s with %o, and writes nothing', (id, settings, cause) => {
  const files = scratch();
  files.write('job.json', withSettings(countByCard(), id, settings));
  const { status, stderr } = tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job');
  expect([status, existsSync(files.path('job'))]).toEqual([2, false]);
  expect(stderr).toMatch(new RegExp(`node "${id}".*${cause}`));
});

test('the export says what it leaves out', () => {
  const files = scratch();
  files.write('job.json', withSettings(countByCard(), 'win', { cost: '1s' }));
  expect(tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job').stdout).toContain(
    'The cost of win is only simulated',
  );
  expect(files.read('job/README.md')).toContain('The cost of win is only simulated');
});

test('the export names the fields whose long numbers it writes in quotes, or may round', () => {
  const files = scratch();
  files.write(
    'rows.jsonl',
    '{"ts":1,"id":1234567890123456700,"user":{"id":-9007199254740993},"n":9007199254740991,"fine":1773493159.123456781}',
  );
  const source = { type: 'source', id: 'in', file: 'rows.jsonl', eventTime: 'ts' };
  const { stdout } = exportTo(files, chain([source, { type: 'sink', id: 'out' }]));
  for (const text of [stdout, files.read('job/README.md').replaceAll('\\', '')]) {
    expect(text).toContain('In id, user.id and fine, out writes long numbers as JSON strings');
    expect(text).toContain('In fine, in has fractions with more digits');
  }
  expect(exportTo(files, countByCard()).stdout).not.toMatch(/long numbers|fractions/);
});

const PASSING = chain([rowsSource(rowsAt([1])), { type: 'sink' }]);
const exportTo = (files, pipeline) =>
  tidemark(files, 'export', files.write('job.json', pipeline), '--to', 'flink', '--out', 'job');
const backups = (files) =>
  readdirSync(files.path('job/.tidemark-export')).filter((name) => name.startsWith('replaced'));

test("an export over an earlier one removes that one's classes, keeps those that were edited, and leaves the user's", () => {
  const files = scratch();
  const [java, kept] = ['job/src/main/java/job', 'job/.tidemark-export/replaced-1/src/main/java/job'];
  exportTo(files, countByCard());
  files.write(`${java}/support/Panes.java`, 'edited');
  files.write(`${java}/support/Mine.java`, 'class Mine {}');
  files.write(`${java}/records/Own.java`, 'record Own() {}');

  expect(exportTo(files, PASSING).stdout).toContain('edited src/main/java/job/support/Panes.java, so');
  expect(files.read(`${kept}/support/Panes.java`)).toBe('edited');
  const classes = ['records', 'support'].flatMap((part) => readdirSync(files.path(`${java}/${part}`)));
  expect(classes.filter((name) => /Pane|Aggregates|Mine|Own/.test(name))).toEqual(['Own.java', 'Mine.java']);
});

test('each export keeps the files that the user wrote or edited, byte for byte and out of git', () => {
  const files = scratch();
  const latin1 = Buffer.from('café', 'latin1');
  files.write('job/README.md', latin1);
  files.write('job/pom.xml', 'mine');
  expect(exportTo(files, countByCard())).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /edited pom.xml and README.md, .* kept in job.\.tidemark-export.replaced-1/,
    ),
  });
  const edited = ['pom.xml', '.gitignore', 'src/main/java/job/Pipeline.java'];
  for (const name of edited) files.write(`job/${name}`, `my ${name}`);
  exportTo(files, countByCard());

  expect(readFileSync(files.path('job/.tidemark-export/replaced-1/README.md'))).toEqual(latin1);
  expect(files.read('job/.tidemark-export/replaced-1/pom.xml')).toBe('mine');
  for (const name of edited) expect(files.read(`job/.tidemark-export/replaced-2/${name}`)).toBe(`my ${name}`);
  const git = (...args) => spawnSync('git', args, { cwd: files.path('job'), encoding: 'utf8' }).stdout;
  git('init');
  expect(git('status', '--short')).toContain('pom.xml');
  expect(git('status', '--short')).not.toContain('.tidemark-export');
});

test('an untouched export leaves no copies, unless its digests are unreadable', () => {
  const files = scratch();
  for (const pipeline of [countByCard(), PASSING, countByCard()])
    expect(exportTo(files, pipeline).stdout).not.toContain('kept in');
  expect(backups(files)).toEqual([]);
  files.write('job/.tidemark-export/digests.json', '{');
  expect(exportTo(files, PASSING).stdout).toContain('kept in');
  expect(backups(files)).toEqual(['replaced-1']);
});

test('an export that fails half way still says where the replaced files are', () => {
  const files = scratch();
  files.write('job/pom.xml', 'mine');
  files.write('job/README.md/note', '');
  expect(exportTo(files, PASSING)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/This is a folder.*pom.xml.*replaced-1/),
  });
});

test('git takes nothing that comes from the rows', () => {
  const files = scratch();
  files.write('job.json', windowed(rowsAt([1_234_567, 1_234_568, 'private-key'])));
  tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job');
  const git = (...args) => spawnSync('git', args, { cwd: files.path('job'), encoding: 'utf8' }).stdout;
  git('init');
  const holders = (...flags) =>
    git('grep', '-lE', ...flags, 'private-key|123456[78]')
      .split('\n')
      .filter(Boolean);
  expect(holders('--no-index')).toHaveLength(4);
  expect(holders('--untracked')).toEqual([]);
});

test("the topics are the dump's, and what Kafka will not give is called out", () => {
  const files = scratch();
  const dumped = (lines, source) => {
    files.write('dump.txt', lines.join('\n'));
    files.write(
      'job.json',
      chain([
        { type: 'source', id: 'in', file: 'dump.txt', ...source },
        { type: 'sink', id: 'eu' },
      ]),
    );
    const { stdout } = tidemark(files, 'export', 'job.json', '--to', 'flink', '--out', 'job');
    return stdout + files.read('job/src/main/java/job/Pipeline.java');
  };
  const kcat = dumped(
    ['us.orders', 'eu', 'us.orders'].map((topic, offset) =>
      JSON.stringify({ topic, partition: 0, offset, ts: 1e12, key: { id: 1 }, payload: '{"n":1}' }),
    ),
    { eventTime: 'kafka.timestamp' },
  );
  expect(kcat).toContain('List.of("eu", "us.orders")');
  expect(kcat).toContain('eu would write to the topic eu, which the job reads');
  expect(kcat).toContain('has decoded keys');

  const printed = dumped(['CreateTime:1000000000000\tPartition:0\tOffset:0\ttrace:1\t{"n":1}'], {
    eventTime: 'kafka.timestamp',
  });
  expect(printed).toContain('List.of("in")');
  expect(printed).toContain('have null for kafka.headers');
});

test('without Maven, verify says how to get it', () => {
  const files = scratch();
  const { status, stderr } = spawnSync(
    process.execPath,
    [cli, 'verify', files.write('job.json', countByCard())],
    { env: { PATH: files.folder }, encoding: 'utf8' },
  );
  expect(status).toBe(2);
  expect(stderr).toContain('Java 17 and Maven');
});
