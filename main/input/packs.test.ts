import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { attempt, BadInput } from '../../shared/base/problem';
import { inMemory } from '../../shared/input/formats/format';
import { MEGABYTE } from '../../shared/input/limits';
import { unpack } from './packs';

const bytesOf = (name) => readFileSync(join(import.meta.dirname, '../../cases/imports/typed', name));
const filesIn = (bytes) =>
  unpack(inMemory('pack', bytes))?.map((file) => [
    file.name,
    Buffer.from(file.slice(0, file.size)).toString(),
  ]);
const hex = (digits) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

function zip(files) {
  const archive = new AdmZip();
  for (const [name, content] of Object.entries(files)) archive.addFile(name, Buffer.from(content));
  return archive.toBuffer();
}

/** A zstd frame with no checksum, whose blocks each repeat one byte 128 kB times. */
const repeats = (header, blocks) => hex(`28b52ffd ${header} ${'02001061'.repeat(blocks - 1)} 03001061`);

const LINES = Array.from({ length: 1000 }, (_, i) => `${i + 1}\n`).join('');

describe.each([
  ['gzip', gzipSync(LINES), 'pack'],
  ['zstd', bytesOf('sized.zst'), 'pack'],
  ['zstd', bytesOf('streamed.zst'), 'pack'],
  ['zip', zip({ lines: LINES }), 'pack/lines'],
  ['zip', bytesOf('streamed.zip'), 'pack/-'],
])('%s %#', (kind, bytes, name) => {
  test('gives what was packed', () => {
    expect(filesIn(bytes)).toEqual([[name, LINES]]);
  });

  test('is refused when it is cut short or damaged', () => {
    for (const end of [5, bytes.length >> 1, bytes.length - 5]) {
      expect(() => filesIn(bytes.subarray(0, end))).toThrow(`This ${kind} file is cut short.`);
    }
    expect(() => filesIn(bytes.subarray(0, -1))).toThrow(/cut short|damaged/);
    expect(() => filesIn(bytes.with(900, bytes[900] ^ 1))).toThrow(`This ${kind} file is damaged.`);
  });

  test('never gives other content than was packed', () => {
    const change = fc.property(fc.integer({ min: 4, max: bytes.length - 1 }), fc.nat(255), (at, byte) => {
      const files = attempt(() => filesIn(bytes.with(at, byte)));
      if (!(files instanceof BadInput)) expect(files.map(([, content]) => content)).toEqual([LINES]);
    });
    fc.assert(change, { seed: 1, numRuns: 300, unbiased: true });
  });
});

test('other files are left alone', () => {
  for (const text of ['', 'P', 'PK,name\n1,a\n']) expect(filesIn(Buffer.from(text))).toBeUndefined();
});

test('zstd frames are joined, and skippable ones skipped', () => {
  const skippable = hex('502a4d18 02000000 abcd');
  const frames = Buffer.concat([skippable, bytesOf('sized.zst'), skippable, bytesOf('streamed.zst')]);
  expect(filesIn(frames)).toEqual([['pack', LINES + LINES]]);
});

test('a large zstd file with a long window stays whole when the next is unpacked', () => {
  const padding = Buffer.concat([hex('502a4d18 00001000'), Buffer.alloc(MEGABYTE)]);
  const [large] = unpack(inMemory('pack', Buffer.concat([padding, repeats('00 88', 65 * 8)])));
  expect(filesIn(bytesOf('sized.zst'))).toEqual([['pack', LINES]]);
  expect(Buffer.alloc(65 * MEGABYTE, 'a').equals(large.slice(0, large.size))).toBe(true);
});

test('a zip file gives its files and not its folders', () => {
  expect(filesIn(zip({ 'out/': '', 'out/a.csv': 'a', 'out/ü.csv': '' }))).toEqual([
    ['pack/out/a.csv', 'a'],
    ['pack/out/ü.csv', ''],
  ]);
});

test.each([
  ['gzip', () => gzipSync(Buffer.alloc(65 * MEGABYTE))],
  ['zip', () => zip({ a: Buffer.alloc(33 * MEGABYTE), b: Buffer.alloc(33 * MEGABYTE) })],
  ['zstd', () => repeats('00 38', 65 * 8)],
  ['zstd', () => repeats('80 38 00001004', 65 * 8)],
  ['zstd', () => Buffer.concat(Array(65).fill(repeats('00 38', 8)))],
])('a %s file may not grow without limit', (kind, make) => {
  expect(() => filesIn(make())).toThrow(`This ${kind} file unpacks to more than 64 MB`);
});

test.each([
  ['This zip file is encrypted.', bytesOf('encrypted.zip')],
  ['Save the sheet as CSV.', zip({ '[Content_Types].xml': '', 'xl/workbook.xml': '' })],
  [
    'Save the sheet as CSV.',
    zip({ mimetype: 'application/vnd.oasis.opendocument.spreadsheet', 'content.xml': '' }),
  ],
  ['was packed with a dictionary', repeats('01 38 07', 1)],
  ['was packed with a window above 1 GB', repeats('00 a8', 1)],
])('%s', (message, bytes) => {
  expect(attempt(() => filesIn(bytes)).problem).toEqual({
    file: 'pack',
    setting: ['file'],
    message: expect.stringContaining(message),
  });
});
