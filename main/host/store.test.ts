import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../testing/scratch';
import { Store } from './store';

test('any name has a value of its own, inside the folder', async () => {
  const files = scratch();
  const names = ['lessons', 'Lessons', '../lessons', '%002e', '.', '__proto__', '课程', ''];
  await Promise.all(names.map((name, index) => new Store(files.path('kept')).write(name, index)));
  const store = new Store(files.path('kept'));
  expect(await Promise.all(names.map((name) => store.read(name)))).toEqual([...names.keys()]);
  expect((await store.names()).sort()).toEqual(names.toSorted());
  expect(readdirSync(files.folder)).toEqual(['kept']);
});

test('calls take effect in order, without being awaited', async () => {
  const store = new Store(scratch().folder);
  void store.write('n', 'x'.repeat(1e6));
  void store.remove('n');
  for (let i = 0; i < 5; i++) void store.update('n', (n = 0) => n + 1);
  expect(await store.read('n')).toBe(5);
});

test('a damaged value reads as none', async () => {
  const files = scratch();
  files.write('n.json', '{"cut');
  expect(await new Store(files.folder).read('n')).toBeUndefined();
});
