import { expect, test } from 'vitest';
import { tableOf } from '../../testing/sources';

function read(name, cells) {
  const table = tableOf(`n\t${name}\n${cells.map((cell) => `1\t${cell}\n`).join('')}`);
  return {
    values: cells.map((_, row) => table.reader(name)(row)),
    notes: table.file.notes.map(({ message }) => message),
  };
}

test.each([
  ['user', ['1.1', '1.10', '1.2', '1.20']],
  ['Kapitel', ['1.1', '1.10', '2']],
  ['product', ['1e3', '1000']],
  ['product', ['1.10', '1.100']],
  ['price_code', ['1', '1.0', '1.00']],
  ['appVersion', ['1.9', '1.10', '1.11']],
  ['id', ['12e3', '4711']],
])('%s with %j stays text, and a note says so', (name, cells) => {
  expect(read(name, cells)).toEqual({ values: cells, notes: [expect.stringContaining('read as text')] });
});

test.each([
  ['amount', ['2.5', '2.50', '3'], [2.5, 2.5, 3]],
  ['unit_price', ['2.5', '2.50'], [2.5, 2.5]],
  ['Betrag', ['2.5', '2.50', '3', '3.00'], [2.5, 2.5, 3, 3]],
  ['Betrag', ['2,5', '2,50', '3'], [2.5, 2.5, 3]],
  ['Betrag', ['1.234', '1234,0'], [1234, 1234]],
  ['x', ['2.5', '2.50', '-1'], [2.5, 2.5, -1]],
  ['x', ['2.5', '2.50', '1.05'], [2.5, 2.5, 1.05]],
  ['x', ['$2.5', '2.50'], [2.5, 2.5]],
  ['x', ['1,200.0', '1200'], [1200, 1200]],
])('%s with %j stays numbers, and a note says that spellings merge', (name, cells, values) => {
  expect(read(name, cells)).toEqual({ values, notes: [expect.stringContaining('the two are the same')] });
});

test.each([
  ['x', ['2.50', '3.10', '2.50'], [2.5, 3.1, 2.5]],
  ['user_id', ['7.0', '10.0'], [7, 10]],
  ['version', ['1.1', '1.2'], [1.1, 1.2]],
])('%s with %j is numbers, with nothing to say', (name, cells, values) => {
  expect(read(name, cells)).toEqual({ values, notes: [] });
});

test('a missing value among codes is null, as among numbers', () => {
  expect(read('v', ['1.1', 'n/a', '1.10', '']).values).toEqual(['1.1', null, '1.10', null]);
});

test('short ids among long ones are text too, and a note says what follows', () => {
  expect(read('user', ['12', '1234567890123456781'])).toEqual({
    values: ['12', '1234567890123456781'],
    notes: [expect.stringContaining('its "12" is another key than the number 12')],
  });
});
