import { describe, expect, test } from 'vitest';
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

describe('a damaged dump is not blamed on Flink', () => {
  const settings = { scriptFormat: 'json', columns: [{ name: 'n', type: 'INT' }], eventTime: undefined };
  const each = (line) => [1, 2, 3].map(line).join('\n');
  const kcat = dump(...[1, 2, 3].map((n) => ({ payload: `{"n":${n}}` })));

  test.each([
    ['kcat', kcat],
    ['rpk', each((n) => JSON.stringify({ partition: 0, offset: n, timestamp: NOON, value: { n } }))],
    ['the console consumer', each((n) => `CreateTime:${NOON}\tPartition:0\t{"n":${n}}`)],
  ])('the last line of %s is passed over if it is cut', (_, whole) => {
    expect(codesOf(fileEvents(whole, settings))).not.toContain('cut-dump');
    for (const lost of [1, 3, 12]) {
      const { order, notes } = fileEvents(whole.slice(0, -lost), settings);
      expect(order).toHaveLength(2);
      expect(notes.find(({ code }) => code === 'cut-dump').message).toContain('line 3 was passed over');
    }
  });

  test.each([
    ['line 1', kcat.slice(9)],
    ['line 2', kcat.replace('"offset":1,', '"offs')],
    ['line 3', `${kcat.slice(0, -9)}\n`],
  ])('a broken envelope on %s says how to go on', (place, content) => {
    const problem = refusal(() => fileEvents(content, settings));
    expect(problem).toMatchObject({ place, failsJob: false });
    expect(problem.message).toMatch(/^The dump has no whole message .* Remove the line/);
  });

  test('but a broken value in a whole envelope fails the job', () => {
    const content = dump({ payload: '{"n":1}' }, { payload: '{"n":' });
    expect(refusal(() => fileEvents(content, settings)).message).toMatch(/^Flink would fail/);
  });
});
