import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BadInput } from '../base/problem';
import { tokenize } from '../expression/sql/tokens';
import { checkPipeline } from '../graph/check';
import { emptyPipeline } from '../schema/pipeline';
import { readCases } from '../testing/cases';
import { runSql } from '../testing/sql';
import { readScript, withScript } from '.';
import { MAX_SCRIPT_LENGTH } from './parse';

const cases = ['streams', 'queries']
  .flatMap((name) => readCases(`sql/${name}`))
  .filter(({ expected }) => !expected.refused);
const wordsOf = (sql) => tokenize(sql).map(({ from, to }) => sql.slice(from, to));
const scripts = cases.map(({ sql }) => wordsOf(sql));
const words = [...new Set(scripts.flat()), '__proto__', 'constructor', '`a.b`', '/*+ x */', "''", '1e999'];

/** A script has a problem at a place within it, or a plan that is a sound graph and runs. */
function holds(script) {
  const { problem } = readScript(script);
  if (problem) {
    expect(problem.message).toMatch(/^\S.*[.?;]$/s);
    expect(problem.message).not.toMatch(/undefined|\[object/);
    expect(problem.inScript.to).toBeLessThanOrEqual(script.length);
    return false;
  }
  expect(checkPipeline(withScript(emptyPipeline(), script)).problems).toEqual([]);
  return true;
}

describe('a script that is', () => {
  const edit = fc.tuple(fc.constantFrom('drop', 'add', 'swap', 'swap'), fc.nat(), fc.nat());
  const edited = fc.tuple(fc.nat(scripts.length - 1), fc.array(edit, { minLength: 1, maxLength: 2 }));

  test('a word or two from a sound one is refused at a place, or runs', () => {
    let planned = 0;
    const property = fc.property(edited, ([index, edits]) => {
      const all = [...scripts[index]];
      for (const [kind, place, word] of edits) {
        // Most edits go to the query, which is at the end.
        const at = all.length - 1 - (place % (place % 4 === 0 ? all.length : Math.min(50, all.length)));
        const from = word % 2 === 0 ? words : all;
        all.splice(at, kind === 'add' ? 0 : 1, ...(kind === 'drop' ? [] : [from[(word >> 1) % from.length]]));
      }
      if (!holds(all.join(' '))) return;
      planned++;
      try {
        runSql(all.join(' '), cases[index].tables);
      } catch (error) {
        if (!(error instanceof BadInput)) throw error;
      }
    });
    fc.assert(property, { seed: 16, numRuns: Number(process.env.FUZZ_RUNS ?? 4000) });
    expect(planned).toBeGreaterThan(50);
  }, 600_000);

  test('cut off anywhere, as while it is typed, is refused at a place, or plans', () => {
    for (const { sql } of cases.filter((_, index) => index % 12 === 0))
      for (let length = 0; length < sql.length; length += 3) holds(sql.slice(0, length));
  });

  test('any text at all is refused at a place', () => {
    const soup = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary', maxLength: 3 })));
    fc.assert(
      fc.property(soup, (parts) => !holds(parts.join(' '))),
      { seed: 16, numRuns: 1000 },
    );
  });
});

describe('limits', () => {
  const T = 'CREATE TABLE t (a INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts);';
  const views = (n, query) =>
    `${T} CREATE VIEW v0 AS SELECT a FROM t; ${Array.from({ length: n }, (_, i) => `CREATE VIEW v${i + 1} AS ${query(`v${i}`)};`).join('')} SELECT * FROM v${n}`;

  test.each([
    ['length', ' '.repeat(MAX_SCRIPT_LENGTH + 1), /more than 500,000 characters/],
    ['brackets', `${T} SELECT ${'('.repeat(9000)}a${')'.repeat(9000)} FROM t`, /nests more than 100 deep/],
    ['NOT', `${T} SELECT ${'NOT '.repeat(9000)}TRUE FROM t`, /nests more than 100 deep/],
    ['subqueries', `${T} ${'SELECT * FROM ('.repeat(9000)}`, /nests more than 100 deep/],
    ['types', `CREATE TABLE t (a ${'ARRAY<'.repeat(9000)}`, /nests more than 100 deep/],
    ['suffixed types', `CREATE TABLE t (a INT${' ARRAY'.repeat(9000)})`, /./],
    ['tests in a row', `${T} SELECT a${' IS NULL'.repeat(9000)} FROM t`, /more than 500 operators/],
    ['joins', `${T} SELECT * FROM t${', t'.repeat(9000)}`, /more than 50 joins/],
    ['views on views', views(2000, (v) => `SELECT * FROM ${v}`), /more than 400 steps/],
    ['columns that double', views(40, (v) => `SELECT ROW(a, a) AS a FROM ${v}`), /more than 5,000 fields/],
    [
      'rows that double',
      views(60, (v) => `SELECT * FROM ${v} UNION ALL SELECT * FROM ${v}`),
      /more than [\d,]+ times/,
    ],
    ['columns', `${T} SELECT *${', *'.repeat(1500)} FROM t`, /more than 2,000 columns/],
    ['nodes', T + 'SELECT a FROM t;'.repeat(300), /more than 500 nodes/],
  ])('on %s hold', (_name, script, message) => {
    expect(readScript(script).problem.message).toMatch(message);
  });

  test('lie above a long list of conditions', () => {
    const where = Array.from({ length: 1000 }, (_, n) => `a = ${n}`).join(' OR ');
    expect(holds(`${T} SELECT a FROM t WHERE ${where}`)).toBe(true);
  });
});
