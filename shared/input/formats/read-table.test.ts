import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadInput } from '../../base/problem';
import { guessSource } from '../guess';
import { LIMITS } from '../limits';
import { allRows, fileEvents, refusal, tableOf } from '../../testing/sources';

const names = (n) => Array.from({ length: n }, (_, i) => `f${i}`);

test.each([
  ['nothing', ' \n', 'The file is empty'],
  ['a header alone', 'ts,k\n', 'The file has no rows'],
  ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'Save the sheet as CSV'],
  ['bzip2', 'BZh61AY&SY', 'packed with bzip2'],
  ['a long line', `ts,k\n1,${'x'.repeat(LIMITS.rowBytes * 1.1)}`, 'longer than 4 MB'],
  ['a long object', `[{"k":"${'x'.repeat(LIMITS.rowBytes * 1.1)}"}]`, 'longer than 4 MB'],
  ['deep objects', `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`, 'more than 64 levels'],
  ['deep lists', `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 'more than 64 levels'],
  ['many columns', `${names(2001).join()}\n${'1,'.repeat(2001)}`, 'more than 2,000 distinct fields'],
  [
    'ever new fields',
    names(2001)
      .map((name) => `{"${name}":1}\n`)
      .join(''),
    'more than 2,000 distinct fields',
  ],
])('%s is refused', (_, content, cause) => {
  expect(refusal(() => tableOf(content))).toMatchObject({
    file: 'events',
    message: expect.stringContaining(cause),
  });
});

const SEEDS = [
  'Title\n\nts;at;p;k;v\n14.03.2026 12:59:19;1773493161;0;"a ""b""\nc";3,00\n15 Mar 2026 1:02 PM;1773493162.5;1;é;NA\n',
  'ts,at,p\n2026-03-14T12:59:19.123+01:00,1773493161000000000,0\n3/14/26 1:00,1773493162000000000,\n',
  '{"ts":1773493161000,"at":"2026-03-14 12:59:19","p":{"a":[1,{"b":null}]}}\n{"ts":1e3,"at":5,"p":"\\u00e9"}\n',
  '[\n {"ts": 1773493161000, "at": 1, "p": true},\n {"ts": "x", "at": 2}\n]',
  '% hi\n{"topic":"t","partition":0,"offset":1,"ts":5,"key":null,"payload":"{\\"ts\\":1,\\"at\\":2,\\"p\\":0}"}\n',
  'CreateTime:5\tPartition:0\tOffset:1\tk\t{"ts":1,"at":2,"p":0}\nCreateTime:6\tPartition:0\tOffset:2\tk\tnull\n',
];

test('damaged files are read or refused as bad input, and nothing else', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 3 }).map((bytes) => [...bytes]),
    fc
      .constantFrom(...'",;\t\r\n{}[]\\:-.0e'.split(''), 'null', '1e999', '9'.repeat(30), '\ufeff')
      .map((text) => [...Buffer.from(text)]),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), piece), { maxLength: 4 });
  const settings = fc.record({
    arrivalTime: fc.constantFrom('at', undefined),
    partition: fc.constantFrom('p', undefined),
    timeZone: fc.constantFrom('UTC', 'America/New_York'),
    timeFormat: fc.constantFrom(
      'auto',
      'auto',
      'seconds',
      'nanoseconds',
      'spreadsheet',
      'dd.MM.yyyy HH:mm:ss',
    ),
    skipUnreadable: fc.boolean(),
  });
  let read = 0;
  fc.assert(
    fc.property(fc.constantFrom(...SEEDS), edits, settings, (seed, changes, written) => {
      const bytes = [...Buffer.from(seed)];
      for (const [at, cut, added] of changes) bytes.splice(at % (bytes.length + 1), cut, ...added);
      try {
        const table = tableOf(bytes);
        allRows(table);
        guessSource(table);
        const { order, eventTimes, arrivalTimes } = fileEvents(bytes, written);
        expect(
          order.every((row) => Number.isInteger(eventTimes[row]) && Number.isInteger(arrivalTimes[row])),
        ).toBe(true);
        read++;
      } catch (error) {
        if (!(error instanceof BadInput)) throw error;
      }
    }),
    { seed: 4, numRuns: 2500 },
  );
  expect(read).toBeGreaterThan(250);
});
