import { expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { tidemark } from './tidemark';
function ask(command, ...options) {
  const files = scratch();
  files.write('job.json', countByCard());
  return tidemark(files, command, 'job.json', ...options);
}

test('check prints findings with fixes, and exits 1 on a warning', () => {
  const { status, stdout } = ask('check');
  expect(status).toBe(1);
  expect(stdout).toContain('fix: Watermark delay 0s → 6s keeps the row.');
  expect(ask('check', '--engine', 'batch')).toMatchObject({ status: 0, stdout: 'No findings.\n' });
});

test('check lists the edits of a fix', () => {
  expect(ask('check').stdout).toContain('    - Set wm.delay to "6s"');
  const [{ fixes }] = JSON.parse(ask('check', '--json').stdout).findings;
  expect(fixes[0].edits).toEqual([{ op: 'set', node: 'wm', setting: ['delay'], to: '6s' }]);
});

test('why walks back from a sink', () => {
  const { stdout } = ask('why', '--sink', 'out');
  expect(stdout).toMatch(/^out has 3 rows\.[^]*win +5 +3 +1 row was dropped as late/);
  expect(JSON.parse(ask('why', '--sink', 'out', '--json').stdout)).toMatchObject({
    empty: false,
    stoppedAt: null,
  });
  expect(ask('why', '--sink', 'win')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no sink "win". Give "out".'),
  });
  for (const options of [[], ['--sink', 'out', '--row', '1']]) expect(ask('why', ...options).status).toBe(2);
});

test('why tells what became of a row', () => {
  expect(ask('why', '--row', '5').stdout).toMatch(
    /Row 5 was dropped as late[^]*row 4 \(event time 00:00:15\) moved the watermark to 00:00:14.999/,
  );
  expect(ask('why', '--row', '6')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('which has 5 rows'),
  });
});

test('sweep gives a point for each value, and refuses a setting that does not exist', () => {
  expect(JSON.parse(ask('sweep', '--set', 'wm.delay=0,6s', '--json').stdout)).toMatchObject([
    { value: 0, late: 1 },
    { value: '6s', late: 0 },
  ]);
  expect(ask('sweep', '--set', 'wm.dealy=0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "delay"?'),
  });
  expect(ask('sweep', '--set', 'wm.delay=soon')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"soon"'),
  });
});

test('compare gives the cause under a differing result, and in its JSON', () => {
  expect(ask('compare').stdout).toMatch(/^! .*\n +On Flink, row 5 was dropped because/m);
  expect(JSON.parse(ask('compare', '--json').stdout).rows[0].causes[0]).toEqual({
    sides: ['Flink'],
    text: expect.stringContaining('row 5 was dropped'),
  });
});

test('crash-test exits 1 when a crash can do harm', () => {
  expect(ask('crash-test')).toMatchObject({ status: 1, stdout: expect.stringContaining('repeat') });
});

test('new gives a pipeline that runs from anywhere, and overwrites nothing', () => {
  const files = scratch();
  files.write(
    'data/taps.csv',
    'time,user\n2026-01-01T00:00:01Z,a\n2026-01-01T00:00:02Z,b\n2026-01-01T00:00:03Z,a\n',
  );
  files.write('jobs/printed.json', tidemark(files, 'new', 'data/taps.csv').stdout);
  expect(tidemark(files, 'new', 'data/taps.csv', '--out', 'jobs/written.json').status).toBe(0);
  for (const name of ['printed', 'written'])
    expect(JSON.parse(tidemark(files, 'run', `jobs/${name}.json`, '--json').stdout).metrics.recordsRead).toBe(
      3,
    );
  expect(tidemark(files, 'new', 'data/taps.csv', '--out', 'jobs/written.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists'),
  });
});
