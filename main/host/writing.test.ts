import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { scratch } from '../testing/scratch';
import { writeAtomically, writeFolder } from './writing';
import { temporaryIn } from './temporaries';

/** The error codes that the next renames fail with. */
const refusals = await vi.hoisted(async () => {
  const { default: fs } = await import('node:fs');
  const { rename } = fs;
  const codes = [];
  fs.rename = (from, to, done) =>
    codes.length > 0 ? done(Object.assign(new Error(), { code: codes.shift() })) : rename(from, to, done);
  return codes;
});

// Windows has no modes, and symbolic links need a privilege there.
const posix = test.skipIf(process.platform === 'win32');

describe('writeAtomically', () => {
  posix('writes through a link, keeps the mode and leaves nothing behind', async () => {
    const files = scratch();
    chmodSync(files.write('real.json', 'old'), 0o660);
    symlinkSync('real.json', files.path('link.json'));
    await writeAtomically(files.path('link.json'), 'new');
    expect(files.read('real.json')).toBe('new');
    expect(lstatSync(files.path('link.json')).isSymbolicLink()).toBe(true);
    expect(statSync(files.path('real.json')).mode & 0o777).toBe(0o660);
    expect(readdirSync(files.folder).sort()).toEqual(['link.json', 'real.json']);
  });

  posix('makes the file that a link awaits', async () => {
    const files = scratch();
    symlinkSync('later.json', files.path('link.json'));
    await writeAtomically(files.path('link.json'), 'new');
    expect(files.read('later.json')).toBe('new');
  });

  test('tries a rename again while another program holds the file, and for no other cause', async () => {
    const files = scratch();
    const path = files.write('job.json', 'old');
    refusals.push('EPERM', 'EBUSY', 'EACCES');
    await writeAtomically(path, 'new');
    expect([files.read('job.json'), refusals]).toEqual(['new', []]);
    refusals.push('ENOSPC');
    await expect(writeAtomically(path, 'newer')).rejects.toThrow('is as it was. The disk is full.');
    expect([files.read('job.json'), readdirSync(files.folder)]).toEqual(['new', ['job.json']]);
  });

  test("sweeps what dead writers left, and not a live one's or the user's own", async () => {
    const files = scratch();
    const live = basename(temporaryIn(files.folder));
    const dead = live.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ['--version']).pid}-`);
    const elsewhere = dead.replace(/-\w{8}-/, '-00000000-');
    const abandoned = ['.tidemark-11111111-1-0123456789ab.tmp', '.tidemark-0123456789ab.tmp'];
    const own = ['notes.tmp', '.tidemark-notes.tmp', `${dead}.kept`];
    for (const name of [live, dead, elsewhere]) files.write(name, '');
    for (const name of [...abandoned, ...own]) utimesSync(files.write(name, ''), 0, 0);
    await writeAtomically(files.path('job.json'), 'new');
    expect(readdirSync(files.folder).sort()).toEqual([live, elsewhere, ...own, 'job.json'].sort());
  });

  posix('replaces nothing but a file', async () => {
    const files = scratch();
    execFileSync('mkfifo', [files.path('pipe')]);
    await expect(writeAtomically(files.path('pipe'), '')).rejects.toThrow('pipe: This is not a file.');
    await expect(writeAtomically(files.folder, '')).rejects.toThrow('This is a folder');
    await expect(writeAtomically(files.path('none/a.json'), '')).rejects.toThrow('no such file or folder');
  });
});

describe('writeFolder', () => {
  test('makes the folders it needs', async () => {
    const files = scratch();
    await writeFolder(files.path('job'), { 'pom.xml': 'a', 'src/main/Job.java': 'b', '..notes': 'c' });
    expect(['pom.xml', 'src/main/Job.java', '..notes'].map((name) => files.read(`job/${name}`))).toEqual([
      'a',
      'b',
      'c',
    ]);
  });

  posix.each(['../escaped', 'a/../../escaped', 'way-out/escaped', 'absolute', ''])(
    'refuses %j whole',
    async (name) => {
      const files = scratch();
      mkdirSync(files.path('job'));
      symlinkSync('..', files.path('job/way-out'));
      const content = { first: 'a', [name === 'absolute' ? files.path('escaped') : name]: 'b' };
      await expect(writeFolder(files.path('job'), content)).rejects.toThrow('outside this folder');
      expect([existsSync(files.path('escaped')), existsSync(files.path('job/first'))]).toEqual([
        false,
        false,
      ]);
    },
  );
});
