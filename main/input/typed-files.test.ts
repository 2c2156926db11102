import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import avsc from 'avsc';
import { describe, expect, test } from 'vitest';
import { attempt } from '../../shared/base/problem';
import { finish } from '../../shared/base/work';
import { inMemory } from '../../shared/input/formats/format';
import { readTable } from '../../shared/input/formats/read-table';
import { readEvents } from '../../shared/input/read-events';
import { settingsOf } from '../../shared/testing/sources';
import { FORMATS } from './formats';

// cases/imports/typed/write.py wrote the files, and has the values that went into them.
const bytesOf = (name) => readFileSync(join(import.meta.dirname, '../../cases/imports/typed', name));
const reading = (bytes, settings = {}) => readTable(inMemory('file', bytes), settings, FORMATS);
const tableOf = (bytes, settings?) => finish(reading(bytes, settings));
const rowsOf = (table) => Array.from({ length: table.length }, (_, row) => table.row(row));

const NOON = Date.UTC(2026, 2, 14, 12, 59, 19);
const ORDERS = [
  {
    id: '9223372036854775807',
    shop: 'Zürich',
    ts: NOON,
    day: '2026-03-14',
    price: 0.3,
    tags: ['a', null],
    buyer: { seen: NOON, lines: [{ n: 1 }, { n: null }] },
  },
  {
    id: -1,
    shop: 'Zug',
    ts: -1,
    day: '1969-12-31',
    price: -12.34,
    tags: [],
    buyer: { seen: null, lines: [] },
  },
  { id: null, shop: null, ts: null, day: null, price: null, tags: null, buyer: null },
];
const FILES = [
  ...['plain', 'brotli', 'delta', 'duckdb', 'polars', 'spark-legacy'].map((kind) => `orders-${kind}.parquet`),
  ...['null', 'deflate', 'snappy', 'zstandard'].map((codec) => `orders-${codec}.avro`),
];

/** An uncompressed container with one block. */
function container(schema, values) {
  const type = avsc.Type.forSchema(schema);
  const write = (each, value) => avsc.Type.forSchema(each).toBuffer(value);
  const sync = Buffer.alloc(16, 7);
  return Buffer.concat([
    Buffer.from('Obj\u0001'),
    write({ type: 'map', values: 'string' }, { 'avro.schema': JSON.stringify(schema) }),
    sync,
    write('long', values.length),
    write('bytes', Buffer.concat(values.map((value) => type.toBuffer(value)))),
    sync,
  ]);
}

describe.each(FILES)('%s', (name) => {
  const bytes = bytesOf(name);

  test('gives the rows that were written, and knows its instants', () => {
    const table = tableOf(bytes);
    expect(rowsOf(table)).toEqual(ORDERS);
    expect([...table.file.instants]).toEqual(['ts', 'buyer.seen']);
  });

  test('is refused when it is cut short', () => {
    for (const end of [20, bytes.length >> 1, bytes.length - 17, bytes.length - 1]) {
      expect(() => tableOf(bytes.subarray(0, end))).toThrow(/This (Parquet|Avro) file is cut short/);
    }
  });

  test('is refused when a stretch of it is lost', () => {
    const middle = bytes.length >> 2;
    const blanked = Buffer.from(bytes).fill(0, middle, 2 * middle);
    const shortened = Buffer.concat([bytes.subarray(0, middle), bytes.subarray(2 * middle)]);
    for (const damaged of [blanked, shortened])
      expect(attempt(() => tableOf(damaged)).problem.message).toMatch(/file is (damaged|cut short)/);
  });
});

test("Parquet's other types", () => {
  expect(rowsOf(tableOf(bytesOf('types.parquet')))).toEqual([
    {
      yes: true,
      u32: 4_294_967_295,
      u64: '18446744073709551615',
      float: 0.1,
      nan: 'NaN',
      local: '2026-03-14T12:59:19.000',
      clock: '12:59:19.000',
      wide: '12345678901234567890.12',
      bytes: '/wAB',
      uuid: '123e4567-e89b-12d3-a456-426614174000',
      map: { 7: 'x', 8: null },
    },
  ]);
});

describe('a table that declares times as numbers', () => {
  const declared = (bytes, types) => {
    const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
    return rowsOf(finish(readEvents(tableOf(bytes), settingsOf({ columns }))).table);
  };

  test('gets those that an Avro file stores', () => {
    const of = (type, logicalType) => ({ type, logicalType });
    const fields = [
      ['us', 'BIGINT', of('long', 'timestamp-micros'), NOON * 1000],
      ['local', 'BIGINT', of('long', 'local-timestamp-micros'), NOON * 1000],
      ['day', 'INT', of('int', 'date'), -1],
      ['clock', 'INT', of('int', 'time-millis'), 46_759_001],
      ['span', 'BIGINT', of('long', 'time-micros'), -360_001_000_000],
      ['list', 'ARRAY<BIGINT>', { type: 'array', items: of('long', 'timestamp-nanos') }, [5_000_000]],
      ['map', 'MAP<STRING, INT>', { type: 'map', values: of('int', 'date') }, { a: 20_526 }],
    ];
    const by = (index) => Object.fromEntries(fields.map((field) => [field[0], field[index]]));
    const schema = { type: 'record', name: 'R', fields: fields.map(([name, , type]) => ({ name, type })) };
    expect(declared(container(schema, [by(3)]), by(1))).toEqual([by(3)]);
  });

  test('gets those that a Parquet file stores, and its NaN', () => {
    const days = declared(bytesOf('orders-plain.parquet'), { day: 'INT' });
    expect(days).toEqual([{ day: 20_526 }, { day: -1 }, { day: null }]);
    expect(declared(bytesOf('orders-duckdb.parquet'), { ts: 'BIGINT' })[0]).toEqual({ ts: NOON * 1000 });
    expect(declared(bytesOf('types.parquet'), { nan: 'DOUBLE' })).toEqual([{ nan: 'NaN' }]);
  });

  test('is refused where no number is stored', () => {
    expect(() => declared(bytesOf('orders-spark-legacy.parquet'), { ts: 'BIGINT' })).toThrow(
      /cannot read ts as BIGINT.*INT96/,
    );
  });
});

test('lists in the older form of two levels', () => {
  expect(rowsOf(tableOf(bytesOf('two-level-lists.parquet')))).toEqual([
    { a: [1, 2], b: [{ n: 3 }], c: [[4], [5, 6]] },
  ]);
});

test.each(['gzip', 'lz4'])('a column of nulls packed with %s', (codec) => {
  expect(rowsOf(tableOf(bytesOf(`nulls-${codec}.parquet`)))).toEqual([{ n: 1, none: null }]);
});

test('any name can be a column or a key', () => {
  expect(JSON.stringify(rowsOf(tableOf(bytesOf('names.parquet'))))).toBe(
    '[{"a.b":1,"a":{"b":2},"map":{"__proto__":3}}]',
  );
});

describe.each(['topic-spark.parquet', 'topic-spark.avro'])('%s', (name) => {
  test.each([{}, { rowsIn: 'value' }])('is read as messages with %j', (settings) => {
    const table = tableOf(bytesOf(name), settings);
    const kafka = { topic: 'orders', timestamp: NOON };
    expect(rowsOf(table)).toEqual([
      { timestamp: 1_773_493_100, n: 1, kafka: { ...kafka, key: 'a', partition: 0, offset: 7 } },
      { timestamp: 1_773_493_101, n: 2, kafka: { ...kafka, key: null, partition: 1, offset: 0 } },
    ]);
    expect(table.tombstones).toHaveLength(1);
    expect(table.file.format).toMatch(/^Kafka messages in (Parquet|Avro)$/);
    // The value's own timestamp is in seconds.
    expect([...table.file.instants]).toEqual([]);
  });

  test('is read as it is written when the source says so', () => {
    const table = tableOf(bytesOf(name), { rowsIn: '.' });
    expect(rowsOf(table).map(({ offset }) => offset)).toEqual([7, 8, 0]);
    expect([...table.file.instants]).toEqual(['timestamp']);
  });
});

test.each(['orders-plain.parquet', 'orders-null.avro'])('the rows of %s can be in a field', (name) => {
  const table = tableOf(bytesOf(name), { rowsIn: 'buyer' });
  expect(rowsOf(table)).toEqual([ORDERS[0].buyer, ORDERS[1].buyer]);
  expect([...table.file.instants]).toEqual(['seen']);
});

test('an Avro schema that cannot be read is not called damage', () => {
  const bytes = bytesOf('orders-null.avro');
  bytes.write('strung', bytes.indexOf('string'));
  expect(() => tableOf(bytes)).toThrow(
    'The schema of this Avro file cannot be read: undefined type name: strung.',
  );
});

test('a part with no rows adds none', () => {
  const files = ['empty.parquet', 'orders-polars.parquet'].map(
    (name) => () => inMemory(`out/${name}`, bytesOf(name)),
  );
  expect(rowsOf(finish(readTable({ name: 'out', files }, {}, FORMATS)))).toEqual(ORDERS);
});

test.each([
  ['orders-delta.parquet', 'This Parquet file is damaged. '],
  ['orders-snappy.avro', 'This Avro file is damaged. '],
])('a changed letter in %s fails its checksum', (name, message) => {
  const bytes = bytesOf(name);
  bytes.write('w', bytes.indexOf('rich'));
  expect(() => tableOf(bytes)).toThrow(message);
});

test.each([
  ['encrypted.parquet', 'This Parquet file is encrypted.'],
  ['encrypted-column.parquet', 'This Parquet file is encrypted.'],
  ['variant.parquet', 'The column "extra" is a VARIANT'],
  ['orders-bzip2.avro', 'compressed with "bzip2"'],
  ['empty.parquet', 'The file has no rows.'],
])('%s is refused with its cause', (name, message) => {
  expect(() => tableOf(bytesOf(name))).toThrow(message);
});

test('Avro values that are not records are refused', () => {
  expect(() => tableOf(container('string', ['a']))).toThrow('Row 1 of this Avro file is not a record');
});

test('one long Avro block can be cancelled part of the way', () => {
  const schema = { type: 'record', name: 'R', fields: [{ name: 'n', type: 'int' }] };
  const steps = [...reading(container(schema, Array(10_000).fill({ n: 1 })))];
  expect(steps.filter(({ done }) => done > 0.1 && done < 0.9).length).toBeGreaterThan(2);
});

test('text is not taken for Parquet by its first letters, nor read as it when the setting says so', () => {
  const text = Buffer.from('PARENT,PAR1\n1,2\n');
  expect(rowsOf(tableOf(text))).toEqual([{ PARENT: 1, PAR1: 2 }]);
  expect(() => tableOf(text, { format: 'parquet' })).toThrow('This is not a Parquet file.');
  expect(() => tableOf(text, { format: 'avro' })).toThrow('This is not an Avro container file.');
});
