import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';
import { withSettings } from '../../shared/schema/edits';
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
