import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readField } from '../../base/values';
import { allRows, fileEvents, refusal, rowsOf, tableOf } from '../../testing/sources';

const ROWS = [
  { ts: 1, user: { id: 'a}"', tags: ['x', { y: 1 }] }, ok: true },
  { ts: 2, 'user.id': 'flat', user: { id: 'b' }, note: null, empty: {} },
];
const LINES = ROWS.map((row) => JSON.stringify(row));

test.each(
  Object.entries({
    lines: LINES.join('\n'),
    'lines with noise': `// dump\r\n${LINES.join(',\r\n\r\n')}\r\nProcessed a total of 2 messages\r\n`,
    'an array': JSON.stringify(ROWS),
    'an indented array': JSON.stringify(ROWS, null, '\t'),
    'a trailing comma': `[${LINES.join()},]`,
    "jq's output": ROWS.map((row) => JSON.stringify(row, null, 2)).join('\n'),
    'objects end to end': LINES.join(''),
  }),
)('JSON as %s', (_, content) => {
  expect([rowsOf(content), tableOf(content).file.unreadable]).toEqual([ROWS, 0]);
});

test('a flat field comes before a dotted path, row by row', () => {
  const table = tableOf(LINES.join('\n'));
  expect(table.fields).toEqual(['ts', 'user.id', 'user.tags', 'ok', 'note', 'empty']);
  expect([0, 1].map(table.reader('user.id'))).toEqual(['a}"', 'flat']);
  expect([0, 1].map(table.reader('ok'))).toEqual([true, null]);
  expect(table.reader('TS')).toBeUndefined();
});

test('numbers that a double would change stay as text, and NaN is null', () => {
  expect(
    rowsOf('{"id":1723161254087896568,"s":"NaN :12345678901234567890","t":1723161254.999999999,"x":NaN}'),
  ).toEqual([
    { id: '1723161254087896568', s: 'NaN :12345678901234567890', t: '1723161254.999999999', x: null },
  ]);
  expect(rowsOf('{"t":1723161254.999999999}\n{"t":1723161254087896}')).toEqual([
    { t: '1723161254.999999999' },
    { t: 1723161254087896 },
  ]);
});

test('any rows come back as they were written, wherever the chunks end', () => {
  const name = fc.constantFrom('a', 'b', 'a.b', '', '__proto__', 'constructor');
  const { row } = fc.letrec((tie) => ({
    row: fc.dictionary(name, tie('value'), { maxKeys: 3 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      fc.string(),
      fc.constantFrom(null, true, 0.1, 'é語'),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('row'),
    ),
  }));

  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), fc.boolean(), fc.nat(99), (rows, asArray, cut) => {
      const texts = rows.map((each) => JSON.stringify(each, null, asArray ? 1 : 0));
      // The first chunk ends at 256 KB, and so somewhere among the rows.
      const padding = ' '.repeat(2 ** 18 - cut);
      const [first, ...others] = texts;
      const content = asArray ? `[${padding}${texts.join()}]` : [first + padding, ...others].join('\r\n');
      const table = tableOf(content, { format: 'json', rowsIn: '.' });
      const expected = texts.map((text) => JSON.parse(text));
      expect(allRows(table)).toEqual(expected);
      for (const field of table.fields) {
        expect(expected.map((_, i) => table.reader(field)(i))).toEqual(
          expected.map((each) => readField(each, field) ?? null),
        );
      }
    }),
    { seed: 3, numRuns: 120 },
  );
});

test.each([
  ['{"ts":1}\n{"ts":2,"k\n{"ts":3}', 'line 2', 'is cut short'],
  ['s":0}\n{"ts":1}\n{"ts":3}', 'line 1', 'is not valid JSON'],
  ['{"ts":1}\n\n[2]\n{"ts":3}', 'line 3', 'is not a JSON object'],
  ['[\n{"ts":1},\n{"ts":\n oops},\n{"ts":3}]', 'line 3', 'is not valid JSON'],
  ['[{"ts":1},\n{"ts":3},\n', 'line 3', 'cut short'],
  ['[{"ts":1},{"ts":"x"},{"ts":3}]', 'line 1, row 2', 'not a time'],
])('%j is named by its line, or skipped', (content, place, cause) => {
  expect(refusal(() => fileEvents(content))).toMatchObject({
    place,
    message: expect.stringContaining(cause),
  });
  const { skipped, order } = fileEvents(content, { skipUnreadable: true });
  expect([skipped, order.length]).toEqual([1, 2]);
});

test.each([1500, 30_000])('a map keyed by %i ids takes few columns, and each id can still be read', (ids) => {
  const idOf = (i) => `u${(i * 7919) % ids}`;
  const rows = Array.from({ length: 30_000 }, (_, i) => ({
    ts: i,
    by: { [idOf(i)]: { n: i } },
    ...(i > 500 && { late: i }),
  }));
  const table = tableOf(rows.map((row) => JSON.stringify(row)).join('\n'));
  expect(table.width).toBeLessThan(40);
  expect(table.fields.length).toBeLessThan(2010);
  for (const i of [0, 499, 29_999]) {
    const { n } = rows[i].by[idOf(i)];
    expect([table.row(i), table.reader('by')(i), table.reader(`by.${idOf(i)}.n`)(i)]).toEqual([
      rows[i],
      rows[i].by,
      n,
    ]);
  }
  expect([table.fields.includes('late'), table.reader('late')(501), table.reader('by.nobody')]).toEqual([
    true,
    501,
    undefined,
  ]);
});
