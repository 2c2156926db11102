import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { ColumnChunk, Compressors, FileMetaData } from 'hyparquet';
import type { Value } from '../../shared/base/values';
import { quote } from '../../shared/base/words';
import { badFile, type ByteSource, type Format } from '../../shared/input/formats/format';
import { libraries } from './libraries';
import { converterOf, numberTypesIn, shapeOf, type Node } from './parquet-values';
import { ROWS_PER_BATCH, typedFormat, type Decode } from './typed-format';
import { unzstd } from './zstd';

type Column = ReturnType<ReturnType<typeof libraries>['readColumn']>;

/** Text can start with the same letters, as in PARENT_ID, but has no control characters after them. */
// oxlint-disable-next-line no-control-regex
const START = /^PAR[1E].*[\x00-\x08\x15]/s;
const ENCRYPTED = 'This Parquet file is encrypted. Save it again without encryption.';

/** Besides Snappy, which hyparquet has itself. */
const CODECS: Compressors = {
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: size }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: size }),
  ZSTD: unzstd,
  LZ4: (bytes, size) => libraries().decompressLz4(bytes, size),
  LZ4_RAW: (bytes, size) => libraries().decompressLz4Raw(bytes, size),
};

function readFooter(source: ByteSource): FileMetaData {
  const { size } = source;
  const tail = Buffer.from(source.slice(Math.max(0, size - 8), size));
  const mark = tail.toString('latin1', 4);
  if (mark === 'PARE') throw badFile(source, ENCRYPTED);
  if (mark !== 'PAR1') {
    if (!START.test(String.fromCharCode(...source.slice(0, 16))))
      throw badFile(source, 'This is not a Parquet file.');
    throw badFile(
      source,
      'This Parquet file is cut short, or its writer has not closed it yet. Copy or download it again once it is complete.',
    );
  }
  const footer = source.slice(Math.max(0, size - 8 - tail.readUInt32LE()), size);
  const metadata = libraries().parquetMetadata(footer, { geoparquet: false });
  const counted = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
  if (counted !== metadata.num_rows) throw new Error('the row groups do not add up');
  const variant = metadata.schema.find((element) => element.logical_type?.type === 'VARIANT');
  if (variant) {
    throw badFile(
      source,
      `The column ${quote(variant.name)} is a VARIANT, which cannot be read. Save it as a struct, or as JSON text.`,
    );
  }
  return metadata;
}

/** One leaf's values in one row group. */
function readColumn(source: ByteSource, chunk: ColumnChunk, root: Node, leaf: Node, rows: number): Column {
  if (chunk.crypto_metadata) throw badFile(source, ENCRYPTED);
  if (chunk.file_path)
    throw badFile(source, 'This is only the summary of a Parquet data set. Choose its folder.');
  const { codec, type, dictionary_page_offset, data_page_offset, total_compressed_size } = chunk.meta_data!;
  if (codec === 'LZO')
    throw badFile(
      source,
      'This Parquet file is compressed with LZO, which cannot be read. Save it with Snappy or zstd.',
    );
  // Some writers give a dictionary that is not there the offset 0.
  const start = Number(dictionary_page_offset || data_page_offset);
  const bytes = source.slice(start, start + Number(total_compressed_size));
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const hyparquet = libraries();
  // hyparquet skips the pages' checksums.
  for (const reader = { view, offset: 0 }; reader.offset < bytes.length;) {
    const { crc, compressed_page_size: size } = hyparquet.parquetHeader(reader);
    const page = bytes.subarray(reader.offset, (reader.offset += size));
    if (page.length !== size || (crc !== undefined && crc >>> 0 !== crc32(page)))
      throw new Error('a page is damaged');
  }
  const unpack = CODECS[codec];
  const column = hyparquet.readColumn(
    { view, offset: 0 },
    { groupStart: 0, groupRows: rows, selectStart: 0, selectEnd: rows },
    {
      type,
      codec,
      // A column of nulls has an empty dictionary, which not every codec can unpack.
      compressors: {
        [codec]:
          unpack && ((page: Uint8Array, size: number) => (size > 0 ? unpack(page, size) : new Uint8Array(0))),
      },
      pathInSchema: leaf.path,
      schemaPath: hyparquet.getTreePath(root, leaf.path),
      // It rounds decimals and drops zones, but hands a date's raw value to a parser. So every column is a date.
      element: { ...leaf.element, converted_type: 'DATE' },
      parsers: {
        ...hyparquet.DEFAULT_PARSERS,
        dateFromDays: converterOf(leaf.element.written) as () => Value,
      },
    },
  );
  if ((column.numRows ?? column.data.reduce((sum, page) => sum + page.length, 0)) !== rows)
    throw new Error('a column does not have the rows of its group');
  return column;
}

const leavesOf = (node: Node): Node[] =>
  node.children.length > 0 ? node.children.flatMap(leavesOf) : [node];

function* decode(source: ByteSource): ReturnType<Decode> {
  const { assembleColumn, DEFAULT_PARSERS, flatten, parquetSchema } = libraries();
  const { schema, row_groups: groups, num_rows: total } = readFooter(source);
  const bare = schema.map((written, index) => ({
    ...written,
    name: `_${index}`,
    converted_type: undefined,
    logical_type: undefined,
    written,
  }));
  const root = parquetSchema({ schema: bare }) as Node;
  const shape = shapeOf(root);
  let done = 0;
  for (const group of groups.filter(({ num_rows }) => num_rows > 0n)) {
    const rows = Number(group.num_rows);
    const columns = new Map<string, Column>();
    for (const [index, leaf] of leavesOf(root).entries()) {
      const column = readColumn(source, group.columns[index]!, root, leaf, rows);
      columns.set(
        leaf.path.join('.'),
        column.definitionLevels ? column : { ...column, data: [flatten(column.data)] },
      );
      yield { values: [], done: done / Number(total) };
    }
    // Assembly goes through all the rows before a batch, so a large group has large batches.
    const step = Math.max(ROWS_PER_BATCH, Math.ceil(rows / 64));
    for (let start = 0; start < rows; start += step) {
      const end = Math.min(rows, start + step);
      const structs = Array.from({ length: end - start }, (): Record<string, Value> => ({}));
      for (const field of root.children) {
        const { name } = field.element;
        const column = columns.get(name);
        const values =
          column && !column.definitionLevels
            ? column.data[0]!.slice(start, end)
            : assembleColumn(field, columns, DEFAULT_PARSERS, start, end);
        for (const [index, struct] of structs.entries()) struct[name] = values[index] as Value;
      }
      yield { values: structs.map(shape), done: (done += end - start) / Number(total) };
    }
  }
  return new Map(numberTypesIn(root));
}

export const parquet: Format = typedFormat('Parquet', START, decode);
