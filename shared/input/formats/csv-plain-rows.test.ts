import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { allRows, tableOf } from '../../testing/sources';
import { PlainRows } from './csv-plain-rows';

afterEach(() => void vi.restoreAllMocks());

const ODD = [
  '',
  ' 7',
  'x ',
  '007',
  '0',
  '-3',
  '2.50',
  '1.5',
  '12ab',
  'a"b',
  '"7"',
  '"x',
  'n/a',
  'é',
  'x\ty',
  '1234567890123456789',
  'ts',
];
const cell = (...usual) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 8 }, fc.constantFrom(...ODD));
const line = fc.oneof(
  {
    arbitrary: fc.tuple(cell('1773493159000', '1773493160'), cell('Oslo', 'card-12'), cell('5', '12345678')),
    weight: 10,
  },
  fc.constantFrom(['ts', 'shop', 'amount'], [''], ['1', '2'], ['1', 'x', '3', '4'], ['# 1', '2', '3']),
);

test('the shortcut gives the table that the scanner gives', () => {
  const files = fc.sample(
    fc.tuple(
      fc.array(line, { minLength: 5, maxLength: 30 }),
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n'),
    ),
    { seed: 20, numRuns: 400 },
  );
  const readAll = () =>
    files.map(([lines, separator, end]) => {
      const text = [['ts', 'shop', 'amount'], ...lines].map((cells) => cells.join(separator)).join(end);
      const table = attempt(() => tableOf(text));
      if (table instanceof BadInput) return table.message;
      return {
        rows: allRows(table),
        places: allRows(table).map((_, row) => table.place(row)),
        file: JSON.stringify(table.file),
      };
    });
  const read = vi.spyOn(PlainRows.prototype, 'read');
  const quick = readAll();
  expect(read.mock.results.filter(({ value }) => value).length).toBeGreaterThan(500);
  read.mockReturnValue(false);
  expect(quick).toEqual(readAll());
});
