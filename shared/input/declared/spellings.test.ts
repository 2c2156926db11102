import { expect, test } from 'vitest';
import { allRows, fileEvents } from '../../testing/sources';

function read(type, cells) {
  const { table, notes } = fileEvents(`n\tv\n${cells.map((cell) => `1\t${cell}\n`).join('')}`, {
    eventTime: undefined,
    columns: [{ name: 'v', type }],
  });
  return { values: allRows(table).map(({ v }) => v), codes: notes.map(({ code }) => code) };
}

test.each([
  ['DOUBLE', ['1.1', '1.10'], [1.1, 1.1]],
  ['STRING', ['1.1', '1.10'], ['1.1', '1.10']],
  ['STRING', ['2.50', '3.10', '2.5', '3.00', 'n/a', ''], ['2.50', '3.10', '2.5', '3.00', 'n/a', null]],
  ['STRING', ['1.234', '2,50', '7'], ['1.234', '2,50', '7']],
  ['STRING', ['1.1', '1.10', 'NA'], ['1.1', '1.10', 'NA']],
  ['DECIMAL(38, 18)', ['1.123456789012345678', '2.50', 'NA'], ['1.123456789012345678', 2.5, null]],
  ['DECIMAL(10, 2)', ['1.234', '2,50'], [1234, 2.5]],
  ['BIGINT', ['12', '1234567890123456781'], [12, '1234567890123456781']],
])('a CSV column declared %s reads %j by that type, with no note on spellings', (type, cells, expected) => {
  const { values, codes } = read(type, cells);
  expect(values).toEqual(expected);
  expect(codes).not.toContain('number-spellings');
});
