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
  ['BIGINT', ['12', '1234567890123456781'], [12, '1234567890123456781']],
])('a CSV column declared %s reads %j by that type, with no note on spellings', (type, cells, expected) => {
  const { values, codes } = read(type, cells);
  expect(values).toEqual(expected);
  expect(codes).not.toContain('number-spellings');
});
