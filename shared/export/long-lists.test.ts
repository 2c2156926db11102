import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { chain, resultFor, rowsSource } from '../testing/pipelines';
import { refusal } from '../testing/sources';
import { sqlJob } from '../testing/sql';
import { exported } from '../testing/sql-exports';
import { flinkProject } from './flink';

const each = (length, write) => Array.from({ length }, (_, n) => write(n));
const ROWS = [7, 5000].map((n, ts) => ({ ts, at: ts, n, s: `s${n}` }));
const mapping = (x, dialect = 'classic') =>
  chain([rowsSource(ROWS), { type: 'map', set: { x }, dialect }, { id: 'out', type: 'sink' }]);
const valuesOf = (pipeline) => Object.values(resultFor(pipeline).sinks)[0].map(({ record }) => record.x);
const javaOf = (pipeline) => JSON.stringify(finish(flinkProject(pipeline, inlineLoader)).files);

const LISTS = [
  ['||', each(1000, (n) => `s == "s${n}"`).join(' || '), [true, false]],
  ['+', `n${' + n * 2 - 1'.repeat(500)}`, [7 + 500 * 13, 5000 + 500 * 9999]],
  ['+ of text', `s${' + "-"'.repeat(1000)}`, ['s7', 's5000'].map((s) => s + '-'.repeat(1000))],
  ['? :', `${each(600, (n) => `n <= ${n} ? ${2 * n} : `).join('')}-1`, [14, -1]],
];

test.each(LISTS)(
  'a long list of %s is exported, as SQL that gives the same and as Java of little depth',
  (_, text, expected) => {
    expect(valuesOf(exported(mapping(text)).pipeline)).toEqual(expected);
    let [depth, deepest] = [0, 0];
    for (const character of javaOf(mapping(text))) {
      depth += Number(character === '(') - Number(character === ')');
      deepest = Math.max(deepest, depth);
    }
    expect(deepest).toBeLessThan(100);
  },
);

test('so is one in the SQL dialect', () => {
  expect(valuesOf(exported(mapping(`n${' / 2 * 2'.repeat(500)}`, 'sql')).pipeline)).toEqual([7, 5000]);
});

test('one that would not fit in a Java method is refused', () => {
  const text = each(3000, (n) => `n == ${n}`).join(' || ');
  expect(refusal(() => javaOf(mapping(text))).message).toContain('more than 10,000 fields');
});

test('a script may have such lists wherever it has an expression', () => {
  const [sum, text] = [`n${' + 1'.repeat(3000)}`, `s${" || '-'".repeat(3000)}`];
  const script = `CREATE TABLE t (n INT, s STRING) WITH ('connector' = 'kafka', 'format' = 'json');
    SELECT SUM(${sum}) + CHAR_LENGTH(${text}) AS x FROM t WHERE ${sum} < 4000 GROUP BY ${text}`;
  expect(valuesOf(sqlJob(script, { t: ROWS.map(({ at, n, s }) => [at, { n, s }]) }))).toEqual([3007 + 3002]);
});
