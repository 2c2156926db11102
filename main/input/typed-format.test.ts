import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { finish } from '../../shared/base/work';
import { inMemory } from '../../shared/input/formats/format';
import { readTable } from '../../shared/input/formats/read-table';
import { unpacked } from './files';
import { FORMATS } from './formats';

vi.mock('./libraries', () => ({
  libraries: () => {
    throw new Error('The bundle is missing.');
  },
}));

const read = (bytes) => finish(readTable(unpacked(inMemory('file', bytes)), {}, FORMATS));

test.each(['orders-plain.parquet', 'orders-null.avro', 'sized.zst', 'streamed.zip'])(
  '%s is not blamed when the libraries fail to load',
  (name) => {
    const bytes = readFileSync(join(import.meta.dirname, '../../cases/imports/typed', name));
    expect(() => read(bytes)).toThrow('The bundle is missing.');
  },
);

test('gzip needs none of them', () => {
  expect(read(gzipSync('n\n1\n')).row(0)).toEqual({ n: 1 });
});
