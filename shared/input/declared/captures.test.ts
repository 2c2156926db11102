import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { allRows, fileEvents, refusal, tableOf } from '../../testing/sources';
import { guessChangelog } from '../changelog/guess';

const NOON = Date.UTC(2026, 2, 14, 12);
const dump = (...messages) =>
  messages
    .map((message, offset) => JSON.stringify({ topic: 't', partition: 0, offset, ts: NOON, ...message }))
    .join('\n');
/** A column is its type, or its type and its METADATA. */
const read = (scriptFormat, types, messages, more = {}) => {
  const columns = Object.entries(types).map(([name, each]) => {
    const [type, metadata] = [each].flat();
    return { name, type, metadata };
  });
  const timestamps = scriptFormat === 'json' ? 'SQL' : 'any';
  return fileEvents(dump(...messages), { scriptFormat, timestamps, columns, eventTime: undefined, ...more });
};
const codesOf = ({ notes }) => notes.map(({ code }) => code);
const MICROS = { payload: { us: NOON }, types: { us: 'timestamp-micros' } };

test('a time that is declared a number is in the unit that it is stored in, also in a key and in a change', () => {
  const plain = read('avro-confluent', { us: 'BIGINT' }, [MICROS, { payload: { us: null } }]);
  expect(allRows(plain.table)).toEqual([{ us: NOON * 1000 }, { us: null }]);
  expect(codesOf(plain)).toEqual(['cut-digits']);

  const change = {
    key: { day: '1970-01-03' },
    payload: { op: 'c', before: null, after: { ns: NOON } },
    types: { 'kafka.key.day': 'date', 'before.ns': 'timestamp-nanos', 'after.ns': 'timestamp-nanos' },
  };
  const columns = { day: ['INT', 'key.day'], ns: 'BIGINT' };
  const { table } = read('debezium-avro-confluent', columns, [change], { changelog: 'debezium' });
  expect(allRows(table)).toEqual([{ day: 2, ns: `${NOON}000000` }]);
});

test('schemas that differ in the unit of a number are refused, unless both leave it as it is', () => {
  const after = (first) =>
    read('avro-confluent', { us: 'BIGINT' }, [first, { ...MICROS, types: { us: 'plain' } }]);
  expect(refusal(() => after(MICROS)).message).toMatch(/^Tidemark cannot read us as BIGINT/);
  expect(allRows(after({ ...MICROS, types: { us: 'timestamp-millis' } }).table)[0]).toEqual({ us: NOON });
});

test('microseconds that Flink would take for milliseconds get a warning', () => {
  expect(codesOf(read('avro-confluent', { us: 'TIMESTAMP(3)' }, [MICROS]))).toEqual(['stored-unit']);
});

test("Protobuf's well-known types are rows", () => {
  const columns = {
    note: 'ROW<`value` STRING>',
    day: 'ROW<`year` INT, `month` INT, `day` INT>',
    stay: 'ROW<seconds BIGINT>',
  };
  const { table } = read('protobuf', columns, [{ payload: { note: 'hi', day: '2026-03-14', stay: 90_000 } }]);
  expect(allRows(table)).toEqual([
    { note: { value: 'hi' }, day: { year: 2026, month: 3, day: 14 }, stay: { seconds: 90 } },
  ]);
});

test.each([
  ['protobuf', 'INT', 'NEW'],
  ['protobuf', 'ROW<seconds BIGINT, nanos INT>', -1500],
  ['avro-confluent', 'INT', '2024-10-04'],
])('a table of %s never says that Flink would fail to read %s from %j', (format, type, a) => {
  const { message } = refusal(() => read(format, { a: type }, [{ payload: { a } }]));
  expect(message).toContain('which Tidemark cannot read as a');
  expect(message).not.toContain('Flink would fail');
});

test.each([
  ['create', NOON, 'CreateTime'],
  ['logappend', NOON, 'LogAppendTime'],
])('the timestamp-type of %s is as Kafka names it', (tstype, ts, name) => {
  const { table } = read('json', { tt: ['STRING', 'timestamp-type'] }, [{ tstype, ts, payload: '{}' }]);
  expect(allRows(table)).toEqual([{ tt: name }]);
});

test('headers are said not to be read', () => {
  const { notes } = read('json', { h: ['MAP<STRING, STRING>', 'headers'] }, [
    { headers: ['a', 'b'], payload: '{}' },
  ]);
  expect(notes).toMatchObject([
    { severity: 'warning', message: expect.stringContaining("does not read a message's headers") },
  ]);
});

test('a decoded key that the values lack is the primary key', () => {
  const key = (id) => ({ shop: 'a', id });
  const content = dump(
    { key: key(1), payload: { v: 1 } },
    { key: key(2), payload: { v: 2 } },
    { key: key(1), payload: null },
  );
  const { primaryKey } = finish(guessChangelog(tableOf(content), 'upsert'));
  expect(primaryKey).toEqual(['kafka.key.shop', 'kafka.key.id']);
  const { table } = fileEvents(content, { changelog: 'upsert', primaryKey, eventTime: 'kafka.timestamp' });
  expect(allRows(table).map(({ v }) => v)).toEqual([1, 2, 1]);
});
