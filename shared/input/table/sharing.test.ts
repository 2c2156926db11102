import { expect, test } from 'vitest';
import { allRows, tableOf } from '../../testing/sources';
import { inlineTable } from './inline-table';
import { sharedTable, shareTable } from './sharing';

const posted = (table) => sharedTable(structuredClone(shareTable(table)));

function allOf(table) {
  const { place, ...facts } = table.file;
  const rows = Array.from({ length: table.length }, (_, row) => row);
  return {
    facts,
    fields: table.fields,
    rows: allRows(table),
    places: rows.map((row) => table.place(row)),
    cells: table.fields.map((field) => rows.map(table.spelled(field) ?? table.reader(field))),
    tombstones: table.tombstones.map((tombstone) => [tombstone, place(tombstone.at)]),
  };
}

const message = (payload) => JSON.stringify({ topic: 't', partition: 0, offset: 1, payload });

test.each([
  ['spelled numbers', 'ts,price,shop\n1,2.50,Åre\n\n2,n/a,Oslo\n3,"1,000.5",Oslo\n'],
  ['a dump', [message('{"a":{"b":[1]}}'), message(null), 'x', message('{"c":true}')].join('\n')],
  ['rare fields', Array.from({ length: 300 }, (_, n) => `{"ts":1,"by":{"k${n}":${n}}}`).join('\n')],
])('a table that is posted to another thread is the same table: %s', (_, text) => {
  const table = tableOf(text);
  expect(allOf(posted(table))).toEqual(allOf(table));
});

test('posting a large table copies no column', () => {
  const table = tableOf(`ts,n\n${'5,1\n'.repeat(200_000)}`);
  const copy = posted(table);
  table.numbers('ts')[7] = 6;
  expect(copy.row(7)).toEqual({ ts: 6, n: 1 });
});

test('typed rows are not shared', () => {
  expect(shareTable(inlineTable([{ ts: 1 }]))).toBeUndefined();
});
