import { expect, test } from 'vitest';
import { fileEvents, refusal, rowsOf, tableOf } from '../../../testing/sources';
import { missingPartitions } from '../../partitions';

const kcat = (partition, ts, payload, more = {}) =>
  JSON.stringify({
    topic: 'orders',
    partition,
    offset: 7,
    tstype: 'create',
    ts,
    broker: 1,
    key: 'a',
    payload,
    ...more,
  });

test('kcat: a row is the value, with the envelope under kafka; status lines and tombstones are passed over', () => {
  const table = tableOf(
    [
      '% Auto-selecting Consumer mode',
      kcat(0, 5, '{"n":1}'),
      kcat(0, 6, null),
      kcat(1, -1, { n: 2 }),
      '% Reached end',
    ].join('\n'),
  );
  expect(table.row(0)).toEqual({
    n: 1,
    kafka: { timestamp: 5, partition: 0, offset: 7, key: 'a', topic: 'orders' },
  });
  expect(table.row(1)).toMatchObject({ n: 2, kafka: { timestamp: null } });
  expect([table.length, table.tombstones.length, table.place(1)]).toEqual([2, 1, 'line 4']);
});

test.each([
  ['CreateTime:5\tPartition:1\tOffset:7\ta\t', { timestamp: 5, partition: 1, offset: 7, key: 'a' }],
  ['LogAppendTime:5\tPartition:1\th1:x,h2:y\tnull\t', { timestamp: 5, partition: 1, key: null }],
  ['NO_TIMESTAMP\tOffset:7\tNO_HEADERS\t', { timestamp: null, offset: 7 }],
  ['CreateTime:5\t', { timestamp: 5 }],
  ['a\t', { key: 'a' }],
  ['{"id":1}\t', { key: '{"id":1}' }],
])('the console consumer with %j', (prefix, kafka) => {
  const content = `[2026-03-14 12:00:00,000] WARN slow\n${prefix}null\n${prefix}{"n":1}\nProcessed a total of 2 messages\n`;
  expect([rowsOf(content), tableOf(content).tombstones.length]).toEqual([[{ n: 1, kafka }], 1]);
});

test('the console consumer with values alone', () => {
  const table = tableOf('null\n{"n":1}\nProcessed a total of 2 messages\n');
  expect([table.row(0), table.tombstones.length]).toEqual([{ n: 1 }, 1]);
});

test.each([
  kcat(0, 5, '\0\0\0\0\x01\x0cZurich'),
  '{"value":"AAAAAAEMWvxyaWNo","partition":0,"offset":1}',
  Buffer.from(kcat(0, 5, '\n\x06Zurich\x10\x96'), 'latin1'),
  Buffer.from('CreateTime:5\tPartition:0\ta\t\0\0\0\0\x01\tZ\xfc\nrich\n', 'latin1'),
  Buffer.from('CreateTime:5\tPartition:0\ta\t\n\x06Zurich\x10\x96\n', 'latin1'),
  Buffer.from('\0\0\0\0\x01\x0cZurich\x06\n'.repeat(3), 'latin1'),
])('a binary value is refused with how to dump it as JSON (%#)', (content) => {
  expect(refusal(() => tableOf(content)).message).toMatch(/binary.*-s value=avro/);
});

test('a partition keeps its order, and only the broker’s clock is a true arrival', () => {
  const dump = (tstype) =>
    [
      [0, 30],
      [0, 10],
      [1, 20],
      [0, 40],
    ]
      .map(([p, ts]) => kcat(p, ts, `{"ts":${ts}}`, { tstype }))
      .join('\n');
  const events = fileEvents(dump('create'), { arrivalTime: 'kafka.timestamp' });
  expect([...events.arrivalTimes]).toEqual([30, 30, 20, 40]);
  expect([...events.order]).toEqual([2, 0, 1, 3]);
  expect(events.table.row(1).kafka.timestamp).toBe(10);
  expect(events.arrivalEstimated).toBe(true);
  expect(fileEvents(dump('logappend'), { arrivalTime: 'kafka.timestamp' }).arrivalEstimated).toBe(false);
});

test.each([
  ['a status line', '% Reached end of topic orders [2] at offset 0', [1, 2]],
  ['a tombstone', kcat(1, 6, null), [1]],
  ['no line', '% Reached end of topic orders [0] at offset 8: exiting', []],
])('kcat: %s names a partition that has no row', (_, line, missing) => {
  const partition = 'kafka.partition';
  const events = fileEvents(`${kcat(0, 5, '{"n":1}')}\n${line}`, { eventTime: 'kafka.timestamp', partition });
  expect(missingPartitions(events, partition)).toEqual(missing);
});

test('kcat: a value that it could not decode is no tombstone', () => {
  const content = `${kcat(0, 5, '{"ts":1}')}\n${kcat(0, 6, null, { payload_error: 'Schema not found' })}\n`;
  expect(tableOf(content).tombstones).toEqual([]);
  expect(refusal(() => fileEvents(content))).toMatchObject({
    place: 'line 2',
    message: expect.stringContaining('could not be decoded: Schema not found.'),
  });
});

test.each([
  [['trace:a1', 'trace:a2'], undefined, ['key-or-headers']],
  [['a:1,b:2', 'a:1'], undefined, ['key-or-headers']],
  [['a:1', 'NO_HEADERS'], undefined, []],
  [['user:1', 'trace:2'], 'user:1', ['key-or-headers']],
  [['tenant:1,user:1', 'tenant:1,user:2'], 'tenant:1,user:1', ['key-or-headers']],
  [['user:1', 'guest'], 'user:1', []],
  [['#anna', '#bob'], '#anna', []],
])('the console consumer with only %j before its values', (cells, key, codes) => {
  const table = tableOf(cells.map((cell) => `CreateTime:5\t${cell}\t{"n":1}\n`).join(''));
  expect([table.row(0).kafka.key, table.file.notes.map(({ code }) => code)]).toEqual([key, codes]);
});

test('a capture has all the partitions of its topic and, if it was live, true arrivals', () => {
  const header = JSON.stringify({ capture: { topic: 'orders', partitions: 3 } });
  const events = fileEvents(`${header}\n${kcat(1, 5, { ts: 4 }, { arrived: 9 })}\n`, {
    arrivalTime: 'kafka.arrived',
    partition: 'kafka.partition',
  });
  expect([events.partitions, events.arrivalTimes[0], events.arrivalEstimated]).toEqual([
    ['0', '1', '2'],
    9,
    false,
  ]);
  expect(refusal(() => tableOf(header)).message).toBe('The capture has no messages.');
});

test('an export whose first value is plain text is still one of messages', () => {
  const message = (value, offset) => JSON.stringify({ value, timestamp: 5, partition: 0, offset });
  const { length, fields, file } = tableOf(['test', '{"ts":1}'].map(message).join('\n'));
  expect([length, fields[0], file.firstUnreadable.place]).toEqual([1, 'ts', 'line 1']);
});

test('a source may say that the rows of a capture are in its payload', () => {
  const content = `{"capture":{"topic":"orders","partitions":3}}\n${kcat(1, 5, { ts: 4 })}\n`;
  expect(tableOf(content, { rowsIn: 'payload' }).file).toMatchObject({ partitions: 3, unreadable: 0 });
});

test('one timestamp far ahead is pointed out, but not a burst of late ones', () => {
  const codesOf = (timeOf) => {
    const lines = Array.from({ length: 40 }, (_, i) => kcat(0, 1.7e12 + timeOf(i), '{"n":1}'));
    const written = { eventTime: 'kafka.timestamp', arrivalTime: 'kafka.timestamp' };
    return fileEvents(lines.join('\n'), written).notes.map(({ code }) => code);
  };
  expect(codesOf((i) => i * 1000 + (i === 5 ? 1_800_000 : 0))).toEqual(['fast-clock']);
  expect(codesOf((i) => i * 1000 - (i > 5 ? 1_800_000 : 0))).toEqual([]);
});
