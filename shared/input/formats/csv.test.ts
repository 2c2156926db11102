import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { byteSource, fileEvents, refusal, rowsOf, tableOf } from '../../testing/sources';
import { ByteStream } from './byte-stream';
import { CsvScanner } from './csv-scanner';
import { plainNumber } from './numbers';

const CLEAN = 'ts,shop,amount\n1773493159,Zürich,1234.5\n1773493160,Oslo,-3\n';
const ROWS = [
  { ts: 1773493159, shop: 'Zürich', amount: 1234.5 },
  { ts: 1773493160, shop: 'Oslo', amount: -3 },
];
const SEMICOLONS = CLEAN.replaceAll(',', ';');

describe('a file as people save it gives the clean rows', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      'decimal commas': SEMICOLONS.replace('1234.5', '1.234,50'),
      'thousands commas': CLEAN.replace('1234.5', '"1,234.5"'),
      'a sep= line': `sep=;\n${SEMICOLONS}`,
      'Windows line ends': CLEAN.replaceAll('\n', '\r\n'),
      'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
      'mixed line ends': CLEAN.replace('\n', '\r\n').trimEnd(),
      'a byte order mark': `\ufeff${CLEAN}`,
      'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      'UTF-16, big end first': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
      'UTF-16 without a mark': Buffer.from(CLEAN, 'utf16le'),
      'Windows-1252': Buffer.from(CLEAN, 'latin1'),
      'separate accents': CLEAN.normalize('NFD'),
      titles: `Orders, March\nExported,2026-03-14\n\n${CLEAN}`,
      'padded titles': `Orders;;\nFrom;2026-03-14;\n;;\n${SEMICOLONS}`,
      'a title with a comma': `Orders, March\n${SEMICOLONS.replace('.5', ',5').replace('-3', '-3,0')}`,
      'group names': `when,what,what\n${CLEAN}`,
      'blank rows': `\n${CLEAN.replaceAll('\n', '\n  \n,,\n')}`,
      'stray spaces': CLEAN.replaceAll(',', ' , '),
      'quotes everywhere': CLEAN.replace(/[^,\n]+/g, ' "$&"'),
      'a separator at the end': CLEAN.replaceAll('\n', ',\n'),
      'a repeated header': CLEAN.replace('.5\n', '.5\nts,shop,amount\n'),
      "psql's rule and footer": `${CLEAN.replaceAll(',', ' | ').replace('\n', '\n---+---+---\n')}(2 rows)\n`,
      'a code fence': `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    }),
  )('%s', (_, content) => {
    const table = tableOf(content);
    expect([table.row(0), table.row(1), table.length, table.file.unreadable]).toEqual([...ROWS, 2, 0]);
  });
});

test('Windows-1252 has the euro sign and curly quotes', () => {
  expect(rowsOf(Buffer.from('ts,k\n1,\x93a\x80b\x94\n', 'latin1'))[0].k).toBe('“a€b”');
});

test('a header matches in another letter case, after an exact match', () => {
  const table = tableOf('TS,Key,key\n1,a,b\n');
  expect(['ts', 'key', 'Key'].map((field) => table.reader(field)(0))).toEqual([1, 'b', 'a']);
});

test('columns without a name, or with the same one, are told apart', () => {
  expect(rowsOf(',ts,k,k\n0,5,a,b\n')).toEqual([{ column1: 0, ts: 5, k: 'a', k_4: 'b' }]);
  expect(rowsOf('1773493159,a\n1773493160,b\n')[0]).toEqual({ column1: 1773493159, column2: 'a' });
  expect(Object.keys(rowsOf('ts,__proto__\n1,a\n')[0])).toEqual(['ts', '__proto__']);
  expect(rowsOf('ts,k,2025\n1,a,5\n2,b,6\n')[1]).toEqual({ ts: 2, k: 'b', 2025: 6 });
});

test('in a narrow file, a title or detail as wide as the header is not taken for it', () => {
  expect(rowsOf('Report\nts\n5\n6\n')).toEqual([{ ts: 5 }, { ts: 6 }]);
  expect(rowsOf('Source:,db\nDate:,2026-01-01\nts,k\n5,a\n')).toEqual([{ ts: 5, k: 'a' }]);
});

test('a later row of words alone is not taken for the header', () => {
  expect(tableOf(',ts,k\n0,5,a\n1,6,b\nsum,of,all\n').fields).toEqual(['column1', 'ts', 'k']);
  expect(tableOf('ts,k\n5,a\n6,b\n\nmade by,hand\n').fields).toEqual(['ts', 'k']);
});

test.each([
  [
    ['1', '2.50', '1e3', '+4', '.5'],
    [1, 2.5, 1000, 4, 0.5],
  ],
  [
    ['−3', '(4.5)', '6-', '$1,200.50', '１２'],
    [-3, -4.5, -6, 1200.5, 12],
  ],
  [
    ['1.234', '2,5', '1\u00a0000'],
    [1234, 2.5, 1000],
  ],
  [
    ['1', 'NA', '', 'n/a', '#DIV/0!', 'NaN'],
    [1, null, null, null, null, null],
  ],
  [
    ['0.30000000000000004', '1723161254087896'],
    [0.30000000000000004, 1723161254087896],
  ],
  [
    ['007', '12'],
    ['007', '12'],
  ],
  [
    ['1723161254087896568', '1.5'],
    ['1723161254087896568', '1.5'],
  ],
  [
    ['NA', 'DE', '1.50', ''],
    ['NA', 'DE', '1.50', null],
  ],
  [['+4915112345678'], ['+4915112345678']],
  [['192.168.100.200'], ['192.168.100.200']],
])('a column of %j', (cells, expected) => {
  const content = `ts\tv\n${cells.map((cell) => `1\t${cell}\n`).join('')}`;
  expect(rowsOf(content).map(({ v }) => v)).toEqual(expected);
});

test('1,234 follows the other columns, else the setting, and is never guessed silently', () => {
  const read = (content, written) => {
    const table = tableOf(content, written);
    return [table.row(0).v, table.file.notes.map(({ code }) => code)];
  };
  expect(read('v;w\n1,234;2.5\n')).toEqual([1234, []]);
  expect(read('v;w\n1.234;2,5\n')).toEqual([1234, []]);
  expect(read('v;w\n1,234;2\n')).toEqual([1.234, ['decimal-mark']]);
  expect(read('v,w\n"1,234",2\n')).toEqual([1234, ['decimal-mark']]);
  expect(read('v;w\n1,234;2\n', { decimalMark: 'point' })).toEqual([1234, []]);
  expect(read('v,w\n1.234,2\n')).toEqual([1.234, []]);
});

test('one word among amounts is pointed out', () => {
  const [note] = tableOf('ts;v\n1;2,5\n2;about 3\n3;4,0\n4;5,0\n').file.notes;
  expect(note.message).toBe('"v" is mostly numbers, but is read as text because it also has "about 3".');
});

test('lines are counted through titles, blank rows and quoted line breaks', () => {
  const table = tableOf('Title\n\nts,k\n1,"a\r\n""b"""\n\n2,c\n3,d');
  expect(table.row(0).k).toBe('a\n"b"');
  expect([0, 1, 2].map((row) => table.place(row))).toEqual(['line 4', 'line 7', 'line 8']);
});

test.each([
  ['2,b,c', 'This row has 3 cells, but the header has 2'],
  ['2', 'This row has 1 cell, but the header has 2'],
  ['2,"b', 'A quote opens on this line and is not closed'],
])('the row %s is named by its line, or skipped and counted', (row, cause) => {
  const content = `ts,k\n1,a\n${row}\n3,"c"\n4,d\n`;
  const { place, message } = refusal(() => fileEvents(content));
  expect([place, message]).toEqual(['line 3', expect.stringMatching(`${cause}.*can go on without`)]);
  const { order, skipped, table } = fileEvents(content, { skipUnreadable: true });
  expect([[...order].map((i) => table.row(i).k), skipped]).toEqual([['a', 'c', 'd'], 1]);
});

test('more distinct texts than are interned all come back', () => {
  const keys = Array.from({ length: 80_000 }, (_, i) => `é${i % 70_000}`);
  const read = tableOf(`ts,k\n${keys.map((key) => `1,${key}\n`).join('')}`).reader('k');
  expect(keys.findIndex((key, row) => read(row) !== key)).toBe(-1);
});

test('the scanner finds the cells that papaparse finds, wherever the chunks end', () => {
  const unit = fc.constantFrom(...'0019.-ab é語,;\t|"\n'.split(''));
  const cell = fc.oneof(fc.string({ unit, maxLength: 6 }), fc.integer().map(String));
  const records = fc.array(fc.array(cell, { minLength: 2, maxLength: 5 }), { minLength: 1 });
  const dialect = fc.record({
    delimiter: fc.constantFrom(...',;\t|'.split('')),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    quotes: fc.boolean(),
  });
  fc.assert(
    fc.property(records, dialect, fc.integer({ min: 4, max: 40 }), (written, options, chunkBytes) => {
      // The scanner trims bare cells and papaparse does not, so those that it would trim are quoted.
      const text = Papa.unparse(written, {
        ...options,
        quotes: (value) => options.quotes || /^\s|\s$/.test(value),
      });
      const stream = new ByteStream(byteSource(text), 'utf-8', chunkBytes);
      const scanner = new CsvScanner(stream, options.delimiter.charCodeAt(0));
      const found = [];
      while (stream.more()) {
        while (scanner.next() === 'record') {
          found.push(scanner.texts());
          for (const [i, text] of scanner.texts().entries()) {
            if (!Number.isNaN(scanner.numbers[i])) expect(String(scanner.numbers[i])).toBe(text);
          }
        }
      }
      expect(found).toEqual(Papa.parse(text, options).data);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('a plain number prints as the text that it was read from', () => {
  const read = (text) => plainNumber(Buffer.from(text), 0, text.length);
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'00123456789.-'.split('')), maxLength: 18, size: 'max' }),
      (text) => {
        if (!Number.isNaN(read(text))) expect(String(read(text))).toBe(text);
      },
    ),
    { seed: 2, numRuns: 20_000 },
  );
  expect(['0', '-12.25', '9007199254740991'].map(read)).toEqual([0, -12.25, 9007199254740991]);
});

test('a stray quote swallows no rows: between tabs it is text, and elsewhere its line is named', () => {
  const content = 'ts\tk\tn\n1\ta\t1\n2\t"b\t1\n3\tc\t1\n4\t27"\t1\n5\te\t1\n';
  expect(rowsOf(content).map(({ k }) => k)).toEqual(['a', '"b', 'c', '27"', 'e']);
  const { length, file } = tableOf(content.replaceAll('\t', ','));
  expect([length, file.unreadable, file.firstUnreadable.place]).toEqual([4, 1, 'line 3']);
  expect(rowsOf('ts,k\n1,"a\nb, c"\n')).toEqual([{ ts: 1, k: 'a\nb, c' }]);
  expect(rowsOf('ts,k\n1773493159,"bought:\n2,apples"\n')[0].k).toBe('bought:\n2,apples');
});

test('a short row that starts with # is no comment', () => {
  const unreadable = (row, first = '#anna') =>
    tableOf(`k,ts,n\n${first},1,1\n${row}\nc,3,1\n`).file.unreadable;
  expect([unreadable('#bob,2'), unreadable('#bob'), unreadable('#bob,2', 'a')]).toEqual([1, 1, 1]);
  expect([unreadable('# a note, 2026'), unreadable('#note', 'a')]).toEqual([0, 0]);
});
