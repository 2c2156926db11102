import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../testing/scratch';
import { writeAtomically, writeFolder } from './disk';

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
