import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../testing/scratch';
import { isInside } from './disk';
import { keepUpload, listFolder } from './folders';

test('lists folders first and numbers in order, without hidden files', async () => {
  const files = scratch();
  for (const name of ['day10.csv', 'day2.csv', '.hidden', 'raw/a.csv']) files.write(name, 'abc');
  const { path, entries } = await listFolder(files.path('day2.csv'));
  expect(path).toBe(files.folder);
  expect(entries).toMatchObject([
    { name: 'raw', folder: true },
    { name: 'day2.csv', bytes: 3 },
    { name: 'day10.csv' },
  ]);
  await expect(listFolder(files.path('none'))).rejects.toThrow('no such file or folder');
});

test('an upload keeps its name, replaces no other, and stays in the home folder', async () => {
  const { folder } = scratch();
  const first = await keepUpload(folder, 'events.csv', Buffer.from('1'));
  await keepUpload(folder, 'events.csv', Buffer.from('2'));
  expect([basename(first), readFileSync(first, 'utf8')]).toEqual(['events.csv', '1']);
  for (const name of ['../../../escaped', '..']) {
    expect(isInside(`${folder}/uploads`, await keepUpload(folder, name, Buffer.from('3')))).toBe(true);
  }
});
