import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import keyGroups from '../cases/key-groups.json';
import { CASES, readCases } from './testing/cases';

// imports/ holds rows. The answers in sql/expressions/ are all Flink's, as jvm/flink-expressions writes them.
const FILES = ['', 'sql/'].flatMap((folder) =>
  readdirSync(CASES + folder)
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => folder + file.replace('.jsonl', '')),
);

/** The words that are paths or have an extension, and name nothing in the repository. */
const lacking = (origin) =>
  (origin.match(/[\w.-]*\/[\w./-]*\w|[\w-]+\.[a-z]\w*/g) ?? []).filter(
    (path) => path.startsWith('.') || !existsSync(join(CASES, '..', path)),
  );

test('a file that an origin cites is told from a version', () => {
  expect(lacking('Flink 2.2.0, by jvm/dice.mjs, README.md, notes.md and ../rows/a.csv.')).toEqual([
    'notes.md',
    '../rows/a.csv',
  ]);
});

test('each case has an origin, which cites no file that the repository lacks', () => {
  const origins = new Set([keyGroups, ...FILES.flatMap(readCases)].map(({ origin }) => origin));
  expect(origins).toContain('Apache Flink 2.2.0');
  expect(origins).not.toContain(undefined);
  expect([...origins].flatMap(lacking)).toEqual([]);
});
