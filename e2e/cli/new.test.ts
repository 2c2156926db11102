import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { cli } from '../../scripts/built.mjs';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { tidemark } from './tidemark';

test('"new" names its own option for an unreadable row, and that option works', () => {
  const files = scratch();
  const inserts = [1, 2].map((id) => ({ op: 'c', before: null, after: { id } }));
  files.write('log.jsonl', [...inserts, { op: 't' }].map((each) => `${JSON.stringify(each)}\n`).join(''));
  expect(tidemark(files, 'new', 'log.jsonl')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/line 3: .*a TRUNCATE.* Add --skip-unreadable\.\n$/),
  });
  expect(tidemark(files, 'new', 'log.jsonl', '--skip-unreadable').status).toBe(0);
});

test('a dash is standard input, packed or not', () => {
  const files = scratch();
  const rows = 'ts,k\n1773493159000,a\n1773493160000,a\n';
  const piped = (input, ...args) =>
    spawnSync(process.execPath, [cli, ...args], { cwd: files.folder, input, encoding: 'utf8' });
  expect(piped(rows, 'new', '-', '--out', 'p.json').stderr).toContain('reads standard input too');
  const read = (input, ...args) =>
    JSON.parse(piped(input, 'run', 'p.json', '--json', ...args).stdout).metrics.recordsRead;
  expect([read(rows), read(gzipSync(`${rows}1773493161000,b\n`), '--events', '-')]).toEqual([2, 3]);
  expect(piped('', 'run', 'p.json')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/standard input.*empty/),
  });
});
