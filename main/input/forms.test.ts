// The same rows as each tool writes them. The guesses for any of these must give those rows, with their times.

import { gzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { finish } from '../../shared/base/work';
import { guessedPipeline } from '../../shared/testing/pipelines';
import { refusal, settingsOf } from '../../shared/testing/sources';
import { EventFiles } from '../host/event-files';
import { scratch } from '../testing/scratch';

const START = Date.UTC(2026, 2, 14, 8, 59, 19, 250);
const ROWS = Array.from({ length: 24 }, (_, i) => ({
  ts: START + i * 5000 - (i % 5) * 1250,
  at: START + i * 5000 + 2000,
  p: i % 2,
  shop: ['Zürich', 'Málaga', 'Oslo'][i % 3],
  amount: 3 + ((i * 37) % 90),
}));

const iso = (time) => new Date(time).toISOString();
const lines = (rows) =>
  rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');
const valueOf = ({ ts, shop, amount }) => ({ ts: iso(ts), shop, amount });
const textOf = (row) => JSON.stringify(valueOf(row));
const each = (make) => ROWS.map((row, i) => make(row, 100 + (i >> 1)));
const withTime = (make) => ROWS.map(({ ts, ...row }) => ({ ...make(new Date(ts)), ...row }));
const parts = (date) => iso(date).slice(0, -1).split(/\D/).map(Number);

function zipped(entries) {
  const zip = new AdmZip();
  for (const [name, bytes] of Object.entries(entries)) zip.addFile(name, Buffer.from(bytes));
  return zip.toBuffer();
}

/** `content` is a file, or the files of a folder by name. */
function saved(content) {
  const files = scratch();
  if (typeof content === 'string' || content instanceof Uint8Array) return files.write('events', content);
  for (const [name, part] of Object.entries(content)) files.write(`events/${name}`, part);
  return files.path('events');
}

const load = (file, written) =>
  finish(new EventFiles().loader(undefined).events(settingsOf({ file, ...written })));

function expectRows(content) {
  const file = saved(content);
  const [source, , keyBy] = guessedPipeline(new EventFiles().loader(undefined), { file }).nodes;
  const { order, eventTimes, arrivalTimes, partitionOf, partitions, table, notes } = load(file, source);
  const [key, amount] = [keyBy.field, 'amount'].map((field) => table.reader(field));
  const read = [...order].map((row) => ({
    ts: eventTimes[row],
    at: arrivalTimes[row],
    p: Number(partitions[partitionOf[row]]),
    shop: key(row),
    amount: amount(row),
  }));
  expect(read).toEqual(ROWS);
  expect(notes.filter(({ severity }) => severity === 'warning')).toEqual([]);
}

const rpk = (row, offset) => ({
  topic: 'orders',
  key: row.shop,
  value: textOf(row),
  timestamp: row.at,
  partition: row.p,
  offset,
});
const kafkaUi = (row, Offset) => ({
  Value: textOf(row),
  Offset,
  Key: row.shop,
  Partition: row.p,
  Headers: {},
  Timestamp: iso(row.at),
});
const wrap = (payload, encoding) => ({ payload, encoding, isPayloadNull: false, schemaId: 0, size: 9 });
const redpanda = (row, offset) => ({
  partitionID: row.p,
  offset,
  timestamp: row.at,
  headers: [],
  key: wrap(row.shop, 'text'),
  value: wrap(valueOf(row), 'json'),
});
const labels = ({ at, p }) => `CreateTime:${at}\tPartition:${p}`;
const confluent = ({ at, p }, offset) => `Timestamp:${at} Partition:${p} Offset:${offset}`;

describe.each(
  Object.entries({
    'a dump of': {
      rpk: lines(each(rpk).map((message) => JSON.stringify(message, null, 2))),
      'rpk, a line each': lines(each(rpk)),
      'rpk, with a tombstone first': lines([
        { topic: 'orders', timestamp: 5, partition: 0, offset: 1 },
        ...each(rpk),
      ]),
      'rpk, below a prompt': lines([
        '$ rpk topic consume orders',
        ...each(rpk).map((one) => JSON.stringify(one, null, 2)),
      ]),
      'rpk, whose values name their time as it does its own': lines(
        each((row, offset) => ({ ...rpk(row, offset), value: textOf(row).replace('"ts"', '"timestamp"') })),
      ),
      'rpk, with JSON of JSON': lines(
        each((row, offset) => ({ ...rpk(row, offset), value: JSON.stringify(textOf(row)) })),
      ),
      'a console that exports no offset': Papa.unparse(each(rpk), {
        columns: ['timestamp', 'partition', 'key', 'value'],
      }),
      'Kafka UI': JSON.stringify(each(kafkaUi), null, '\t'),
      'Kafka UI, newest first': JSON.stringify(each(kafkaUi).toReversed()),
      'Kafka UI, as CSV': Papa.unparse(
        each(kafkaUi)
          .toReversed()
          .map((row) => ({ ...row, Headers: '{}' })),
      ),
      'Redpanda Console': JSON.stringify(each(redpanda).toReversed(), null, 4),
      'a console, with its messages in one object': JSON.stringify({ total: 24, messages: each(kafkaUi) }),
      "Confluent's command line": lines([
        'Starting Kafka Consumer. Use Ctrl-C to exit.',
        ...each((row, offset) => `${confluent(row, offset)}\t${textOf(row)}\n% Headers: [trace="a"]`),
        '^CStopping Consumer.',
      ]),
      "Confluent's command line, with keys and a tombstone": lines([
        `null\t${confluent(ROWS[0], 1)}\t`,
        ...each((row, offset) => `${row.shop}\t${confluent(row, offset)}\t${textOf(row)}`),
      ]),
      'the console consumer, with headers and keys': lines(
        each((row) => `${labels(row)}\ta:b\t${row.shop}\t${textOf(row)}`),
      ),
      'the console consumer, below notices': lines([
        'Picked up JAVA_TOOL_OPTIONS: -Xmx1g',
        'The consumer rebalance protocol (KIP-848) is production-ready!',
        ...each((row) => `${labels(row)}\t${textOf(row)}`),
        '^CProcessed a total of 24 messages',
      ]),
    },
    'one object': {
      'on one line': JSON.stringify({ events: ROWS }),
      'with a row on each line': `{"events": [\n${ROWS.map((row) => JSON.stringify(row)).join(',\n')}\n]}\n`,
      'with a time of its own, and another list': JSON.stringify(
        { ts: iso(START), links: [{ href: '/2' }], data: { items: ROWS } },
        null,
        1,
      ),
      "of pandas' columns": JSON.stringify(
        Object.fromEntries(
          Object.keys(ROWS[0]).map((name) => [
            name,
            Object.fromEntries(ROWS.map((row) => row[name]).entries()),
          ]),
        ),
      ),
      'of names and lists': JSON.stringify({ columns: Object.keys(ROWS[0]), data: ROWS.map(Object.values) }),
      'of rows by their ids': JSON.stringify(Object.fromEntries(ROWS.map((row, i) => [`-N${i}x`, row]))),
      'longer than a row may be': JSON.stringify({ note: 'x'.repeat(5e6), events: ROWS }),
    },
    'times as': {
      'a date and a clock': Papa.unparse(
        withTime((date) => ({ date: iso(date).slice(0, 10), time: iso(date).slice(11, 23) })),
      ),
      'a clock, and then a date with its day first': Papa.unparse(
        withTime((date) => ({ Uhrzeit: iso(date).slice(11, 23), Datum: '14.03.2026' })),
        { delimiter: ';' },
      ),
      'a date of digits and a clock, beside another date': lines(
        withTime((date) => ({
          born: '1990-01-01',
          event_date: 20260314,
          n: 1,
          event_time: iso(date).slice(11, 23),
        })),
      ),
      "a spreadsheet's days, and share of a day": Papa.unparse(
        withTime((date) => ({ date: 46095, time: (date % 86_400_000) / 86_400_000 })),
      ),
      "Access's clock": Papa.unparse(
        withTime((date) => ({ Date: '2026-03-14', Time: `1899-12-30 ${iso(date).slice(11, 23)}` })),
      ),
      'a clock with dots': Papa.unparse(
        withTime((date) => ({ date: '2026-03-14', time: iso(date).slice(11, 23).replaceAll(':', '.') })),
      ),
      'lists of digits in quotes': lines(withTime((date) => ({ ts: parts(date).map(String) }))),
      'lists with nanoseconds': lines(
        withTime((date) => ({ ts: parts(date).with(6, date.getUTCMilliseconds() * 1e6) })),
      ),
      'lists with milliseconds': lines(withTime((date) => ({ ts: parts(date) }))),
      'two lists': lines(withTime((date) => ({ day: parts(date).slice(0, 3), time: parts(date).slice(3) }))),
      'seconds and nanos': lines(
        withTime((date) => ({ ts: { seconds: `${Math.floor(date / 1000)}`, nanos: (date % 1000) * 1e6 } })),
      ),
      'a number, beside a duration of seconds and nanos': lines(
        ROWS.map((row, i) => ({ event_duration: { seconds: i, nanos: 5 }, ...row })),
      ),
      "Java's Instant": lines(
        withTime((date) => ({ ts: { epochSecond: Math.floor(date / 1000), nano: (date % 1000) * 1e6 } })),
      ),
      "MongoDB's dates": lines(withTime((date) => ({ ts: { $date: { $numberLong: `${Number(date)}` } } }))),
      "Avro's unions": lines(withTime((date) => ({ ts: { long: Number(date) } }))),
    },
    'text with': Object.fromEntries([
      ...[0x92, 0xa0, 0xe9, 0xfc, 0xff].flatMap((byte) =>
        [lines, Papa.unparse].map((write) => {
          const bytes = Buffer.from(write(ROWS.map((row, i) => ({ note: i === 0 ? 'a~' : 'a', ...row }))));
          return [`the stray byte ${byte}, by ${write.name}`, bytes.with(bytes.indexOf('~'), byte)];
        }),
      ),
      [
        'its first accent far down, in Windows-1252',
        Buffer.from(
          lines(ROWS.map((row, i) => ({ note: i === 0 ? 'a'.repeat(6e5) : 'a', ...row }))),
          'latin1',
        ),
      ],
    ]),
    'parts in': {
      'a folder, among marks and unfinished ones': {
        _SUCCESS: '',
        '.part-0.crc': '\0\x01',
        '.part-3.inprogress.1': '{"ts":',
        'part-10.json.gz': gzipSync(lines(ROWS.slice(16))),
        'part-2.json': lines(ROWS.slice(0, 16)),
        'part-3.json': '',
        'job.tidemark.json': '{"nodes":[{"id":"a"}],"edges":[{"to":"a"}]}',
      },
      'a folder of CSV files whose columns moved': {
        'a.csv': Papa.unparse(ROWS.slice(0, 9)),
        'b.csv': Papa.unparse(ROWS.slice(9), { columns: ['amount', 'shop', 'p', 'at', 'ts'] }),
        'c.csv': 'ts,at,p,shop,amount\n',
      },
      'a CSV file that was split': {
        xaa: Papa.unparse(ROWS.slice(0, 9)),
        xab: Papa.unparse(ROWS.slice(9), { header: false }),
      },
      'pages, the last empty': { 1: JSON.stringify({ events: ROWS }), 2: '{"events":[]}' },
      'folders that are named for a field': Object.fromEntries(
        [0, 1].map((part) => [
          `p=${part}/part-0`,
          lines(ROWS.flatMap(({ p, ...row }) => (p === part ? row : []))),
        ]),
      ),
      'a zip archive': zipped({
        'out/_SUCCESS': new Uint8Array(),
        'out/part-1': Buffer.from(lines(ROWS.slice(9))),
        'out/part-0.gz': gzipSync(lines(ROWS.slice(0, 9))),
        '__MACOSX/out/._part-1': Uint8Array.of(0, 5, 22, 7),
      }),
    },
  }),
)('%s', (_, forms) => test.each(Object.entries(forms))('%s', (__, content) => expectRows(content)));

test('a source that names the fields of an envelope gets them, with a warning if the value has one of those too', () => {
  const written = { eventTime: 'timestamp', partition: 'partition' };
  const { table, eventTimes, notes } = load(saved(lines(each(rpk))), written);
  expect([table.row(1), eventTimes[1]]).toEqual([each(rpk)[1], ROWS[1].at]);
  expect(notes).toMatchObject([{ code: 'envelopes-as-rows', severity: 'notice' }]);

  const file = saved(lines(each((row, offset) => ({ ...rpk(row, offset), value: { timestamp: row.ts } }))));
  expect(load(file, written).notes).toMatchObject([{ code: 'envelopes-as-rows', severity: 'warning' }]);
  expect(load(file, { eventTime: 'value.timestamp' }).eventTimes[1]).toBe(ROWS[1].ts);
  expect(load(file, { eventTime: 'timestamp', rowsIn: 'value' }).eventTimes[1]).toBe(ROWS[1].ts);
});

test('one loader gives each source of a file its own reading', () => {
  const [file, loader] = [saved(lines(each(rpk))), new EventFiles().loader(undefined)];
  const timeOf = (eventTime) => finish(loader.events(settingsOf({ file, eventTime }))).eventTimes[1];
  expect(['ts', 'timestamp', 'ts'].map(timeOf)).toEqual([ROWS[1].ts, ROWS[1].at, ROWS[1].ts]);
});

test('rows that only have a partition, an offset and a value are rows', () => {
  const rows = [null, 2.5].map((value, offset) => ({ ts: START, partition: 0, offset, value }));
  const { table } = load(saved(lines(rows)), { static: true });
  expect([table.row(0), table.row(1)]).toEqual(rows);
});

test('an object with a time, whose list has none, is one row, unless the source says where the rows are', () => {
  const order = { placed: iso(START), items: [{ sku: 'a' }, { sku: 'b' }] };
  const file = saved(JSON.stringify(order));
  expect(load(file, { static: true })).toMatchObject({
    table: { length: 1 },
    notes: [{ code: 'wrapped-rows' }],
  });
  expect(load(file, { static: true, rowsIn: 'items' }).table.row(1)).toEqual({ sku: 'b' });
});

test('of two lists with times, the source must name one; it may be in each of several pages', () => {
  const file = saved(JSON.stringify({ clicks: ROWS, orders: ROWS.slice(3) }));
  expect(refusal(() => load(file, { eventTime: 'ts' })).remedy).toEqual({
    setting: ['rowsIn'],
    values: ['clicks', 'orders'],
  });
  expect(load(file, { eventTime: 'ts', rowsIn: 'orders' }).table.length).toBe(21);
  const pages = saved(lines([{ data: ROWS.slice(0, 5) }, { data: ROWS.slice(5) }]));
  expect(load(pages, { eventTime: 'ts', rowsIn: 'data' }).table.length).toBe(24);
});

test('a date that is read without its clock raises a warning', () => {
  const { notes } = load(saved('day,clock\n2026-03-14,12:00:01\n2026-03-14,12:00:02\n'), {
    eventTime: 'day',
  });
  expect(notes).toMatchObject([{ code: 'date-alone', message: expect.stringContaining('["day","clock"]') }]);
});

test('a clock of digits may have lost its first zero, and a list its seconds', () => {
  const times = (content, eventTime) => [...load(saved(content), { eventTime }).eventTimes];
  expect(times('d,t\n20260314,90507\n', ['d', 't'])).toEqual([Date.UTC(2026, 2, 14, 9, 5, 7)]);
  expect(times('{"t":[2026,3,14,12,59]}\n', 't')).toEqual([Date.UTC(2026, 2, 14, 12, 59)]);
});

test('a fault in a part names the part and its line', () => {
  const file = saved({ 'part-0': lines(ROWS), 'part-1': `${lines(ROWS.slice(0, 2))}{"ts":\n` });
  expect(refusal(() => load(file, { eventTime: 'ts' }))).toMatchObject({ file, place: 'part-1, line 3' });
});

test.each([
  [{ notes: 'Orders of March\n', 'part-0': lines(ROWS) }, /"notes" is CSV.*"part-0" is JSON/],
  [{ '_delta_log/0.json': '{}', 'part-0': lines(ROWS) }, /Delta/],
])('a folder that is not just parts is refused (%#)', (content, cause) => {
  expect(refusal(() => load(saved(content), { eventTime: 'ts' })).message).toMatch(cause);
});

test('parts of two tables, or of two writers with no arrival time, raise a warning', () => {
  const codesOf = (content, written) => load(saved(content), written).notes.map(({ code }) => code);
  expect(codesOf({ a: 'id,name\n1,x\n', b: 'sku,price\n2,3\n' }, { static: true })).toEqual(['unlike-parts']);
  const [even, odd] = [0, 1].map((part) => lines(ROWS.filter(({ p }) => p === part)));
  expect(codesOf({ even, odd }, { eventTime: 'ts' })).toEqual(['file-order']);
});

test('the format and the encoding may be stated', () => {
  const shiftJis = Buffer.from('ts,k\n1,\x93\x8c\x8b\x9e\n', 'latin1');
  expect(load(saved(shiftJis), { eventTime: 'ts', encoding: 'Shift_JIS' }).table.row(0).k).toBe('東京');
  expect(load(saved('{id},ts\n7,1\n'), { eventTime: 'ts', format: 'csv' }).table.row(0)).toEqual({
    '{id}': 7,
    ts: 1,
  });
});

test('a stray byte that makes two keys of one raises a warning', () => {
  const content = Buffer.concat([
    Buffer.from('ts,k\n1,Zürich\n2,Zürich\n'),
    Buffer.from('3,Zürich\n', 'latin1'),
  ]);
  const [note] = load(saved(content), { eventTime: 'ts' }).notes;
  expect([note.severity, note.message]).toEqual([
    'warning',
    expect.stringMatching(/line 4.*another value than "Zürich"/),
  ]);
});

test('a file is UTF-8 though its stray bytes outnumber any one word; UTF-8 among Windows-1252 raises a warning', () => {
  const csv = (utf8, latin1) =>
    Buffer.concat(
      [['ts,k', ...utf8], latin1].map((keys, i) =>
        Buffer.from(lines(keys.map((key) => (key === 'ts,k' ? key : `1,${key}`))), i ? 'latin1' : 'utf8'),
      ),
    );
  const read = (content) => load(saved(content), { eventTime: 'ts' });
  expect(read(csv(['Zürich', 'Málaga', '大阪'], ['a\xa0b', 'a\xa0c'])).table.row(2).k).toBe('大阪');
  const { table, notes } = read(csv(['Málaga'], ['Zürich', 'Zürich', '«café»']));
  expect([table.row(1).k, notes.slice(0, 1)]).toMatchObject([
    'Zürich',
    [{ severity: 'warning', message: expect.stringContaining('line 2') }],
  ]);
  expect(read(csv([], ['«café»', 'SÃO'])).notes.map(({ code }) => code)).not.toContain('stray-bytes');
});

test('a row whose items have a time too stays a row, alone in a part or where the source names its time', () => {
  const order = (i) => ({ ts: START + i, items: [{ ts: START }, { ts: START }] });
  const alone = load(saved(lines([order(0)])), { eventTime: 'ts' });
  expect(alone).toMatchObject({
    table: { length: 1 },
    notes: [{ code: 'wrapped-rows', severity: 'warning' }],
  });
  const folder = saved({ a: lines([order(0)]), b: lines([order(1), order(2)]), c: lines([order(3)]) });
  expect(load(folder, { static: true }).table.length).toBe(4);
  const pages = saved({ a: JSON.stringify({ Records: ROWS }), b: JSON.stringify({ Records: ROWS }) });
  expect(load(pages, { eventTime: 'ts' }).table.length).toBe(48);
});

test('an archive within an archive has parts as any other, and tar is refused by name', () => {
  const inner = zipped({ 'part-0': lines(ROWS), '__MACOSX/._part-0': '\0\x05' });
  expect(load(saved(zipped({ 'inner.zip': inner })), { eventTime: 'ts' }).table.length).toBe(24);
  const tar = `${'part-0'.padEnd(257, '\0')}${'ustar\x0000'.padEnd(255, '\0')}${lines(ROWS)}`;
  expect(refusal(() => load(saved(gzipSync(tar)), { eventTime: 'ts' })).message).toContain('tar archive');
});

test.each([
  ['DEP_TIME', ['905', '2005'], ['09:05:00', '20:05:00']],
  ['time', ['0005', '1203'], ['00:05:00', '12:03:00']],
  ['time', ['5', '130', '93000'], ['00:00:05', '00:01:30', '09:30:00']],
  ['hour', ['9', '23'], ['09:00:00', '23:00:00']],
])('beside a date, a %s of %j is its clock', (name, cells, clocks) => {
  const file = saved(`date,${name}\n${cells.map((cell) => `2026-03-14,${cell}\n`).join('')}`);
  const [source] = guessedPipeline(new EventFiles().loader(undefined), { file }).nodes;
  expect([...load(file, source).eventTimes].map((time) => iso(time).slice(11, 19))).toEqual(clocks);
});

test.each([
  [
    'lists as values',
    lines(each((row, offset) => ({ ...rpk(row, offset), value: '[1]' }))),
    'envelopes-as-rows',
  ],
  [
    'dumps that overlap',
    { a: lines(each(rpk).slice(0, 16)), b: lines(each(rpk).slice(8)) },
    'repeated-messages',
  ],
  ['another script', Buffer.from('ts,k\n1,\xcc\xee\xf1\xea\xe2\xe0\n', 'latin1'), 'stray-bytes'],
])('%s are not read in silence', (_, content, code) => {
  expect(load(saved(content), { static: true }).notes.map((note) => note.code)).toEqual([code]);
});

test.each([
  [lines(each((row) => `${row.shop}:${textOf(row)}`)), /no tab between/],
  [
    JSON.stringify(
      each(redpanda).with(3, {
        ...each(redpanda)[3],
        value: { ...wrap(null, 'json'), isPayloadTooLarge: true },
      }),
    ),
    /too large/,
  ],
])('a message that cannot be read is named (%#)', (content, cause) => {
  expect(refusal(() => load(saved(content), { eventTime: 'ts' })).message).toMatch(cause);
});

test("a capture's NaN is null to a drawn source, and itself to a declared one", () => {
  const message = (d, offset) => ({ topic: 't', partition: 0, offset, ts: START, payload: { d } });
  const file = saved(lines([{ capture: { topic: 't', partitions: 1 } }, ...[1, '-Infinity'].map(message)]));
  const loader = new EventFiles().loader(undefined);
  const read = (written) =>
    finish(loader.events(settingsOf({ file, static: true, ...written }))).table.row(1).d;
  expect([read({}), read({ columns: [{ name: 'd', type: 'DOUBLE' }] }), read({})]).toEqual([
    null,
    '-Infinity',
    null,
  ]);
});
