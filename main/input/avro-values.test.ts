import avro from 'avsc';
import { expect, test } from 'vitest';
import { avroDecoder } from './avro-values';

const record = (name, fields, more = {}) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
  ...more,
});
const decode = (schema, bytes, references?) =>
  avroDecoder(schema, references)(Uint8Array.from(bytes), 0).value;
/** avsc writes the bytes, with no regard for logical types. */
const written = (schema, value) => decode(schema, avro.Type.forSchema(schema).toBuffer(value));
const long = (logicalType) => ({ type: 'long', logicalType });
const decimal = (scale) => ({ type: 'bytes', logicalType: 'decimal', precision: 38, scale });
const NOON = Date.UTC(2026, 2, 14, 12, 59, 19);

test.each([
  ['long', -(2 ** 52) + 1, -(2 ** 52) + 1],
  ['int', -(2 ** 31), -(2 ** 31)],
  ['float', 0.1, 0.1],
  ['double', NaN, 'NaN'],
  ['float', Infinity, 'Infinity'],
  ['bytes', Buffer.from('Zürich'), 'Zürich'],
  ['bytes', Buffer.from([255, 0, 1]), '/wAB'],
  [{ type: 'enum', name: 'E', symbols: ['A', 'B'] }, 'B', 'B'],
  [
    { type: 'map', values: { type: 'array', items: 'int' } },
    { a: [1, 2], b: [] },
    { a: [1, 2], b: [] },
  ],
  [long('timestamp-micros'), NOON * 1000 + 999, NOON],
  [long('timestamp-micros'), -1, -1],
  [long('local-timestamp-millis'), NOON, '2026-03-14T12:59:19.000'],
  [long('time-micros'), 46_759_001_999, '12:59:19.001'],
  [long('unheard-of'), 5, 5],
  [{ type: 'int', logicalType: 'date' }, 20_526, '2026-03-14'],
  [{ type: 'long', 'connect.name': 'io.debezium.time.MicroTimestamp' }, NOON * 1000 + 1, NOON * 1000 + 1],
  [{ type: 'int', 'connect.name': 'io.debezium.time.Date' }, 20_526, 20_526],
  [long('time-micros'), -360_001_000_000, '-100:00:01.000'],
  [decimal(1), Buffer.from([3]), 0.3],
  [decimal(2), Buffer.from([0xff, 0x85]), -1.23],
  [decimal(2), Buffer.from('7fffffffffffffff', 'hex'), '92233720368547758.07'],
  [
    { type: 'fixed', name: 'U', size: 16, logicalType: 'uuid' },
    Buffer.from('123e4567e89b12d3a456426614174000', 'hex'),
    '123e4567-e89b-12d3-a456-426614174000',
  ],
])('%j holding %j is %j', (schema, value, expected) => {
  expect(written(schema, value)).toEqual(expected);
});

test('a long that no number holds keeps its digits', () => {
  expect(decode('long', [0xfe, ...Array(8).fill(0xff), 1])).toBe('9223372036854775807');
  expect(decode('long', [...Array(9).fill(0xff), 1])).toBe('-9223372036854775808');
});

test('a union of records has no wrapper', () => {
  const schema = ['null', record('Paid', { amount: 'int' }), record('Sent', { to: 'string' })];
  expect(written(schema, { Sent: { to: 'Oslo' } })).toEqual({ to: 'Oslo' });
});

test('names resolve through namespaces, references and recursion', () => {
  const money = record('Money', { cents: 'int' }, { namespace: 'shop' });
  const order = record('shop.Order', { price: 'Money', next: ['null', 'shop.Order'] });
  expect(decode(order, [2, 2, 4, 0], [money])).toEqual({
    price: { cents: 1 },
    next: { price: { cents: 2 }, next: null },
  });
  expect(() => avroDecoder(order)).toThrow('undefined type name: shop.Money');
});

test('any name can be a field or a key', () => {
  const schema = record('', { 'unit price': 'int', ['__proto__']: 'int' });
  expect(JSON.stringify(decode(schema, [2, 4]))).toBe('{"unit price":1,"__proto__":2}');
});

test('schemas that avsc alone refuses are read', () => {
  const state = { type: 'enum', name: 'State', symbols: ['in stock', '2nd'], default: 'gone' };
  const fields = [
    { name: 'n', type: ['null', 'int'], default: 0 },
    { name: 'first', type: state },
    { name: 'second', type: { type: 'db-1.2026.State' } },
  ];
  expect(decode({ type: 'record', name: 'Value', namespace: 'db-1.2026', fields }, [2, 2, 0, 2])).toEqual({
    n: 1,
    first: 'in stock',
    second: '2nd',
  });
});

test('a map keeps any key, also beside an array in a union', () => {
  const schema = [
    { type: 'array', items: 'int' },
    { type: 'map', values: 'int' },
  ];
  expect(JSON.stringify(decode(schema, [2, 2, 18, ...Buffer.from('__proto__'), 2, 0]))).toBe(
    '{"__proto__":1}',
  );
});

test("Debezium's decimal of any scale is a plain number", () => {
  const schema = record(
    'D',
    { scale: 'int', value: 'bytes' },
    { 'connect.name': 'io.debezium.data.VariableScaleDecimal' },
  );
  expect(written(schema, { scale: 2, value: Buffer.from([0xff, 0x85]) })).toBe(-1.23);
});

test('a record is a plain object', () => {
  expect(decode({ type: 'array', items: record('R', { n: 'int' }) }, [2, 2, 0])).toStrictEqual([{ n: 1 }]);
});

test('it starts and ends where the value does', () => {
  expect(avroDecoder('string')(Uint8Array.of(9, 9, 2, 97, 9), 2)).toEqual({ value: 'a', end: 4 });
});

test('what whole numbers stand for is known from the schema', () => {
  const inner = record('Inner', { at: ['null', long('timestamp-millis')], n: 'long' });
  const schema = record('Outer', {
    a: inner,
    list: { type: 'array', items: 'Inner' },
    map: { type: 'map', values: long('time-micros') },
    either: ['int', long('timestamp-micros')],
    text: 'string',
  });
  expect(Object.fromEntries(avroDecoder(schema).numberTypes)).toEqual({
    'a.at': 'timestamp-millis',
    'a.n': 'plain',
    'list.at': 'timestamp-millis',
    'list.n': 'plain',
    'map.*': 'time-micros',
    either: 'mixed',
  });
});

test.each([
  ['string', [10, 97], 'end within a value'],
  ['string', [1], 'end within a value'],
  [['null', 'int'], [4], 'invalid union index'],
  [{ type: 'array', items: 'null' }, [0xfe, 0xff, 0xff, 0x1f], 'end within a value'],
  [{ type: 'array', items: 'double' }, [0xfe, 0xff, 0xff, 0xff, 0x0f], 'end within a value'],
  [{ type: 'map', values: 'int' }, [0xfe, 0xff, 0xff, 0xff, 0x0f], 'end within a value'],
  [decimal(2), [10, 1], 'end within a value'],
  ['long', Array(11).fill(0xff), 'end within a value'],
])('%j refuses the bytes %j', (schema, bytes, cause) => {
  expect(() => decode(schema, bytes)).toThrow(cause);
});
