import { describe, expect, test } from 'vitest';
import { chain, resultFor, rowsSource } from '../testing/pipelines';

const LENGTH = 3000;
const each = (write) => Array.from({ length: LENGTH }, (_, n) => write(n));
const ROWS = [0, 49, 50, 1234, LENGTH - 1, LENGTH].map((n, ts) => ({ ts, at: ts, n, s: `s${n}` }));
/** It differs with the order of the additions. */
const sumFrom = (n) => each((at) => at).reduce((sum, at) => (at % 3 ? sum + at / 10 : sum - at / 10), n);

function computed(expression, dialect) {
  const map = { type: 'map', set: { x: expression }, dialect };
  return resultFor(chain([rowsSource(ROWS), map, { id: 'out', type: 'sink' }])).sinks.out.map(
    ({ record }) => record.x,
  );
}

const isListed = ({ n }) => n < LENGTH;
const doubled = ({ n }) => (n < LENGTH ? 2 * n : -1);
const strung = ({ s }) => s + each((n) => `-${n}`).join('');

describe.each([
  [
    'classic',
    [
      ['||', each((n) => `s == "s${n}"`).join(' || '), isListed],
      ['&&', each((n) => `n != ${n}`).join(' && '), (row) => !isListed(row)],
      ['+ and -', `n${each((n) => `${n % 3 ? ' + ' : ' - '}${n / 10}`).join('')}`, ({ n }) => sumFrom(n)],
      ['+ of text', `s + ${each((n) => `"-${n}"`).join(' + ')}`, strung],
      ['? :', `${each((n) => `n <= ${n} ? ${2 * n} : `).join('')}-1`, doubled],
      ['operands', `max(${each((n) => `n - ${n}`).join(', ')})`, ({ n }) => n],
      [
        'lists in a list',
        `1${' + 1'.repeat(300)} + (n${' + 1'.repeat(300)})${' + 1'.repeat(300)}`,
        ({ n }) => n + 901,
      ],
    ],
  ],
  [
    'sql',
    [
      ['OR', each((n) => `s = 's${n}'`).join(' OR '), isListed],
      ['AND', each((n) => `n <> ${n}`).join(' AND '), (row) => !isListed(row)],
      ['IN', `n IN (${each((n) => n).join(', ')})`, isListed],
      ['+ and -', `n${each((n) => `${n % 3 ? ' + ' : ' - '}${n / 10}E0`).join('')}`, ({ n }) => sumFrom(n)],
      ['||', `s || ${each((n) => `'-${n}'`).join(' || ')}`, strung],
      [
        '|| with a NULL',
        `s${" || 'a'".repeat(600)} || CAST(NULL AS STRING)${" || 'a'".repeat(600)}`,
        () => null,
      ],
      ['CONCAT', `CONCAT(s, ${each((n) => `'-${n}'`).join(', ')})`, strung],
      ['CASE', `CASE ${each((n) => `WHEN n <= ${n} THEN ${2 * n}`).join(' ')} ELSE -1 END`, doubled],
      ['CASE of a value', `CASE n ${each((n) => `WHEN ${n} THEN ${2 * n}`).join(' ')} ELSE -1 END`, doubled],
    ],
  ],
])('in the %s dialect', (dialect, lists) => {
  test.each(lists)('a flat list of %s may be thousands long', (_, expression, expected) => {
    expect(computed(expression, dialect)).toEqual(ROWS.map(expected));
  });
});
