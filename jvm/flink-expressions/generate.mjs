// Asks Flink 2.2 again about each line in cases/sql/expressions. To add a case, add {"sql": "…"} there.
// Usage: node jvm/flink-expressions/generate.mjs FLINK/lib
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const cases = resolve(import.meta.dirname, '../../cases/sql/expressions');
const lib = resolve(process.argv[2]);
const work = mkdtempSync(join(tmpdir(), 'flink-expressions-'));
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: work, stdio: ['ignore', 'ignore', 'inherit'] });
const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const write = (path, lines) => writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));

/** Tidemark does not track NOT NULL, and words a failure in its own way. */
function compact({ refused, type, values, ...question }) {
  if (refused) return { ...question, refused: refused.slice(0, 60) };
  return {
    ...question,
    type: type.replaceAll(' NOT NULL', ''),
    values: values.map((value) => (value?.failed ? { failed: true } : value)),
  };
}

try {
  // The harness calls the planner itself, which Flink keeps hidden inside its loader.
  const jars = readdirSync(lib).map((name) => join(lib, name));
  const loader = jars.find((path) => path.includes('planner-loader'));
  run('jar', 'xf', loader, 'flink-table-planner.jar');
  const classPath = [...jars.filter((path) => path !== loader), 'flink-table-planner.jar', '.'].join(
    delimiter,
  );
  run(
    'javac',
    '-nowarn',
    '-proc:none',
    '-cp',
    classPath,
    '-d',
    '.',
    join(import.meta.dirname, 'Expressions.java'),
  );
  for (const name of readdirSync(cases).filter((each) => each.endsWith('.jsonl'))) {
    write(
      join(work, 'in'),
      linesOf(join(cases, name)).map(({ sql, zone, limit }) => ({ sql, zone, limit })),
    );
    run(
      'java',
      '-Dfile.encoding=UTF-8',
      '-cp',
      classPath,
      'Expressions',
      join(cases, 'table.json'),
      'in',
      'out',
    );
    write(join(cases, name), linesOf(join(work, 'out')).map(compact));
  }
} finally {
  rmSync(work, { recursive: true });
}
