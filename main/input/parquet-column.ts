import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { ColumnMetaData, Compressors, DecodedArray, SchemaElement, SchemaTree } from 'hyparquet';
import type { Value } from '../../shared/base/values';
import { LIMITS } from '../../shared/input/limits';
import { libraries } from './libraries';
import { unzstd } from './zstd';

type Encoding = ColumnMetaData['encodings'][number];
type PageHeader = ReturnType<ReturnType<typeof libraries>['parquetHeader']>;
type Decoder = Parameters<ReturnType<typeof libraries>['readDataPage']>[2];

/** Besides Snappy, which hyparquet has itself. */
const CODECS: Compressors = {
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: size }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: size }),
  ZSTD: unzstd,
  LZ4: (bytes, size) => libraries().decompressLz4(bytes, size),
  LZ4_RAW: (bytes, size) => libraries().decompressLz4Raw(bytes, size),
};

export interface Levels {
  definition: number;
  repetition: number;
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const bitsFor = (number: number): number => 32 - Math.clz32(number);

function check(holds: boolean): void {
  if (!holds) throw new Error('a page contradicts itself');
}

/** Fills `numbers` from run-length encoded bytes. */
function fillFromRuns<Numbers extends Uint8Array | Uint32Array>(
  numbers: Numbers,
  bytes: Uint8Array,
  bits: number,
): Numbers {
  if (bits === 0) return numbers;
  const { readRleBitPackedHybrid, readVarInt } = libraries();
  const reader = { view: viewOf(bytes), offset: 0 };
  // hyparquet would go to the end of a damaged run, billions of values away.
  for (let left = numbers.length; left > 0;) {
    const header = readVarInt(reader);
    const count = header >>> 1;
    check(header >= 0 && (header & 1 ? count * bits <= 2 * bytes.length + 1024 : count <= left + 8));
    reader.offset += header & 1 ? count * bits : Math.ceil(bits / 8);
    left -= header & 1 ? count * 8 : count;
  }
  readRleBitPackedHybrid({ view: reader.view, offset: 0 }, bits, numbers, bytes.length);
  return numbers;
}

/** Bytes that start with their length, and those that follow. */
function splitCounted(bytes: Uint8Array): [Uint8Array, Uint8Array] {
  const end = 4 + viewOf(bytes).getUint32(0, true);
  check(end <= bytes.length);
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

/** Goes through the entries of one leaf column in one row group. It unpacks one page at a time. */
export class ParquetColumn {
  /** Those of the next entry. After the last, `definition` is -1 and `repetition` 0. */
  definition = -1;
  repetition = 0;

  private chunk = { view: viewOf(new Uint8Array(0)), offset: 0 };
  private meta!: ColumnMetaData;
  /** Entries in the pages that are still to come. */
  private left = 0;
  private dictionary: Value[] = [];
  private definitions = new Uint8Array(0);
  private repetitions = new Uint8Array(0);
  private entry = 0;
  private valueAt: (index: number) => Value = () => null;
  private value = 0;

  constructor(
    readonly node: SchemaTree,
    private readonly deepest: Levels,
    private readonly convert: (raw: never) => Value,
  ) {}

  open(bytes: Uint8Array, meta: ColumnMetaData): void {
    this.chunk = { view: viewOf(bytes), offset: 0 };
    this.meta = meta;
    this.left = Number(meta.num_values);
    this.dictionary = [];
    this.definitions = new Uint8Array(0);
    this.entry = -1;
    this.advance();
  }

  /** The value of the next entry, which must have one. */
  take(): Value {
    check(this.definition === this.deepest.definition);
    const value = this.valueAt(this.value++);
    this.advance();
    return value;
  }

  /** Passes an entry that stands for a null or an empty list at the level `definition`. */
  skip(definition: number): void {
    check(this.definition === definition - 1);
    this.advance();
  }

  private advance(): void {
    this.entry++;
    while (this.entry >= this.definitions.length && this.left > 0) this.readPage();
    this.definition = this.definitions[this.entry] ?? -1;
    this.repetition = this.definition < 0 ? 0 : this.repetitions[this.entry]!;
  }

  private readPage(): void {
    const { chunk } = this;
    const header = libraries().parquetHeader(chunk);
    const size = header.compressed_page_size;
    check(size >= 0 && chunk.offset + size <= chunk.view.byteLength);
    const bytes = new Uint8Array(chunk.view.buffer, chunk.view.byteOffset + chunk.offset, size);
    chunk.offset += size;
    check(header.crc === undefined || header.crc >>> 0 === crc32(bytes));
    if (header.type === 'DICTIONARY_PAGE') {
      const count = header.dictionary_page_header!.num_values;
      const page = this.unpack(bytes, header.uncompressed_page_size);
      check(count <= page.length * 8);
      this.dictionary = Array.from(this.decode(page, 'PLAIN', count) as ArrayLike<unknown>, (raw) =>
        this.convert(raw as never),
      );
    } else if (header.type !== 'INDEX_PAGE') this.readEntries(header, bytes);
  }

  private readEntries(header: PageHeader, bytes: Uint8Array): void {
    const { num_values: count, encoding } = (header.data_page_header ?? header.data_page_header_v2)!;
    check(count >= 0 && count <= Math.min(this.left, LIMITS.cells));
    const [repetitions, definitions, values] = this.split(header, bytes);
    this.repetitions = fillFromRuns(new Uint8Array(count), repetitions, bitsFor(this.deepest.repetition));
    this.definitions = fillFromRuns(new Uint8Array(count), definitions, bitsFor(this.deepest.definition));
    let defined = 0;
    for (const level of this.definitions) if (level === this.deepest.definition) defined++;
    if (defined > 0) this.valueAt = this.values(values, encoding, defined);
    this.left -= count;
    this.entry = this.value = 0;
  }

  /** A page's repetition levels, definition levels and values. */
  private split(header: PageHeader, bytes: Uint8Array): [Uint8Array, Uint8Array, Uint8Array] {
    const { data_page_header_v2: v2, uncompressed_page_size: size } = header;
    if (v2) {
      const middle = v2.repetition_levels_byte_length;
      const end = middle + v2.definition_levels_byte_length;
      const values = bytes.subarray(end);
      return [
        bytes.subarray(0, middle),
        bytes.subarray(middle, end),
        v2.is_compressed ? this.unpack(values, size - end) : values,
      ];
    }
    const page = this.unpack(bytes, size);
    const [repetitions, rest] = this.deepest.repetition > 0 ? splitCounted(page) : [page, page];
    const [definitions, values] = this.deepest.definition > 0 ? splitCounted(rest) : [rest, rest];
    return [repetitions, definitions, values];
  }

  private values(bytes: Uint8Array, encoding: Encoding, count: number): (index: number) => Value {
    if (encoding.endsWith('_DICTIONARY')) {
      const places = fillFromRuns(new Uint32Array(count), bytes.subarray(1), bytes[0]!);
      const { dictionary } = this;
      check(places.every((place) => place < dictionary.length));
      return (index) => dictionary[places[index]!] as Value;
    }
    if (encoding === 'RLE') {
      check(this.node.element.type === 'BOOLEAN');
      const bits = fillFromRuns(new Uint8Array(count), splitCounted(bytes)[0], 1);
      return (index) => bits[index] === 1;
    }
    const raw = this.decode(bytes, encoding, count);
    return (index) => this.convert(raw[index] as never);
  }

  private decode(bytes: Uint8Array, encoding: Encoding, count: number): DecodedArray {
    const element: SchemaElement = this.node.element;
    // With no schema path it looks for no levels. The copy keeps it from reading beyond the page.
    const decoder = { type: element.type, element, schemaPath: [] as SchemaTree[] } as Decoder;
    const header = { num_values: count, encoding } as NonNullable<PageHeader['data_page_header']>;
    const page = bytes.byteOffset + bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
    return libraries().readDataPage(page, header, decoder).dataPage;
  }

  private unpack(bytes: Uint8Array, size: number): Uint8Array {
    const stated = Math.max(Number(this.meta.total_uncompressed_size), LIMITS.smallUnpackedBytes);
    check(size >= 0 && size <= Math.min(stated, LIMITS.unpackedBytes));
    return size === 0 ? new Uint8Array(0) : libraries().decompressPage(bytes, size, this.meta.codec, CODECS);
  }
}
