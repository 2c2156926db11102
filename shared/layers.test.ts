import { readdirSync, readFileSync, existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NODE_TYPES } from './nodes/types';

const ROOT = join(import.meta.dirname, '..');

/** A folder imports only from itself and from the rows above its own. docs/architecture.md has the same table. */
const LAYERS = [
  ['base'],
  ['schema'],
  ['expression'],
  ['input'],
  ['trace'],
  ['operator', 'explanation', 'codegen'],
  ['nodes'],
  ['graph'],
  ['engine', 'sql'],
  ['query'],
  ['insight'],
  ['export', 'lessons'],
  ['protocol'],
];

/** The job's own parts, which the engine and the queries may know by type. */
const FIXTURES = ['source', 'watermark', 'sink'];

const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((file) => join(folder, file).replaceAll('\\', '/'))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\.d\.ts$|\/testing\//.test(file));

const textOf = (file) => readFileSync(join(ROOT, file), 'utf8');

/** The project's modules that a file imports or re-exports. One that is only `import type` leaves no code behind. */
function importsOf(file) {
  const found = textOf(file).matchAll(
    /(?:^(?:import|export) (type )?(?:[^;']*? from )?|\bimport\()'(\.[^']*)'/gm,
  );
  return [...found].flatMap(([, type, path]) => {
    const stem = join(ROOT, dirname(file), path);
    const target = ['.ts', '.tsx', '/index.ts'].map((end) => stem + end).find(existsSync);
    return target ? { from: file, to: relative(ROOT, target).replaceAll('\\', '/'), typeOnly: !!type } : [];
  });
}

const SHARED = sourcesIn('shared');
const ALL = [...SHARED, ...sourcesIn('main'), ...sourcesIn('renderer')];
const IMPORTS = ALL.flatMap(importsOf);
const folderOf = (file) => file.split('/')[1];
const offenders = (isWrong) => IMPORTS.filter(isWrong).map(({ from, to }) => `${from} → ${to}`);
const within = (file, ...folders) => folders.some((folder) => file.startsWith(`shared/${folder}`));

const isOperator = (file) =>
  within(file, 'operator/') ||
  (within(file, 'nodes/') && IMPORTS.some(({ from, to }) => from === file && within(to, 'operator/')));

describe('layers', () => {
  const rowOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));

  test('every folder has its place, here and in the docs', () => {
    expect(new Set(SHARED.map(folderOf))).toEqual(new Set(LAYERS.flat()));
    const documented = [...textOf('docs/architecture.md').matchAll(/^\| (\d+) +\| `(\w+)` /gm)];
    expect(documented.map(([, row, folder]) => [Number(row), folder])).toEqual(
      LAYERS.flatMap((row, index) => row.map((folder) => [index + 1, folder])),
    );
  });

  test('imports, of types too, go one way', () => {
    expect(IMPORTS.filter(({ typeOnly }) => typeOnly).length).toBeGreaterThan(100);
    expect(
      offenders(
        ({ from, to }) => within(from, '') && folderOf(from) !== folderOf(to) && rowOf(to) >= rowOf(from),
      ),
    ).toEqual([]);
  });

  test('only the engine writes the trace', () => {
    const writes = ({ to }) => /^shared\/trace\/recorder\/(node-)?recorder/.test(to);
    expect(IMPORTS.filter(writes).length).toBeGreaterThan(0);
    expect(offenders((each) => writes(each) && !within(each.from, 'trace/', 'engine/'))).toEqual([]);
  });

  test('no operator reads the trace', () => {
    // A behaviour may hold an operator beside its explainer, which is handed the run that it reads.
    const operators = SHARED.filter((file) => isOperator(file) && !file.endsWith('/behaviour.ts'));
    expect(operators.length).toBeGreaterThan(10);
    expect(offenders(({ from, to }) => operators.includes(from) && within(to, 'trace/reader/'))).toEqual([]);
  });

  test("the renderer's bundle holds no operator and no engine", () => {
    const bundled = new Set(['renderer/main.tsx']);
    for (const file of bundled)
      for (const { from, to, typeOnly } of IMPORTS) if (from === file && !typeOnly) bundled.add(to);
    expect(bundled).toContain('shared/nodes/window/type.ts');
    const runs = (file) =>
      isOperator(file) || within(file, 'engine/', 'trace/recorder/', 'codegen/', 'nodes/behaviours');
    expect([...bundled].filter(runs)).toEqual([]);
  });
});

describe('node types', () => {
  const folderFor = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const others = NODE_TYPES.map(({ name }) => name).filter((name) => !FIXTURES.includes(name));

  test.each(others)('only the tables import from the folder of %s', (name) => {
    const own = `nodes/${folderFor(name)}/`;
    const importers = IMPORTS.filter(({ from, to }) => within(to, own) && !within(from, own)).map(
      ({ from }) => from,
    );
    expect(new Set(importers)).toEqual(new Set(['shared/nodes/behaviours.ts', 'shared/nodes/types.ts']));
  });

  test('nothing asks for one by name, or by its section of the palette', () => {
    const names = `'(?:${others.join('|')})'`;
    const asks = new RegExp(
      `\\btype(?:\\.name)? [!=]== ${names}|switch \\(.*\\btype\\.name\\)|[!=]== 'Stateful'`,
    );
    // Avro has a type called map too.
    expect(ALL.filter((file) => !file.startsWith('main/input/avro') && asks.test(textOf(file)))).toEqual([]);
  });
});
