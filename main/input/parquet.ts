import type { ColumnChunk, FileMetaData } from 'hyparquet';
import { BadInput } from '../../shared/base/problem';
import { formatNumber, quote } from '../../shared/base/words';
import type { Work } from '../../shared/base/work';
import { readingProgress, type ByteSource, type Format } from '../../shared/input/formats/format';
import type { TableBuilder } from '../../shared/input/formats/table-builder';
import { libraries } from './libraries';
import type { ParquetColumn } from './parquet-column';
import { ParquetRows } from './parquet-rows';

/** Text can start with the same letters, as in PARENT_ID, but has no control characters after them. */
// oxlint-disable-next-line no-control-regex
const START = /^PAR[1E].*[\x00-\x08\x15]/s;
const ROWS_PER_PAUSE = 2048;
const ENCRYPTED = 'This Parquet file is encrypted. Save it again without encryption.';

export const parquet: Format = {
  fits: ({ start }) => START.test(start),

  *read(source, builder): Work<void> {
    builder.begin(source, 'Parquet', 'row');
    let number = 0;
    try {
      const metadata = readFooter(source, builder);
      const rows = new ParquetRows(libraries().parquetSchema(metadata));
      for (const path of rows.instants) builder.instants.add(path.join('.'));
      for (const group of metadata.row_groups) {
        if (group.num_rows === 0n) continue;
        for (const [index, column] of rows.columns.entries()) {
          open(column, group.columns[index]!, source, builder);
          yield readingProgress(source, number / Number(metadata.num_rows));
        }
        for (let left = Number(group.num_rows); left > 0; left--) {
          builder.addRecord(rows.next(), ++number);
          if (number % ROWS_PER_PAUSE === 0)
            yield readingProgress(source, number / Number(metadata.num_rows));
        }
        if (rows.columns.some(({ definition }) => definition >= 0)) throw new Error('values are left over');
      }
    } catch (error) {
      if (error instanceof BadInput) throw error;
      const where = number > 0 ? ` after row ${formatNumber(number)}` : '';
      throw builder.refusal(`This Parquet file is damaged${where}. Copy or download it again.`);
    }
  },
};

function readFooter(source: ByteSource, builder: TableBuilder): FileMetaData {
  const { size } = source;
  const tail = Buffer.from(source.slice(Math.max(0, size - 8), size));
  const mark = tail.toString('latin1', 4);
  if (mark === 'PARE') throw builder.refusal(ENCRYPTED);
  if (mark !== 'PAR1') {
    if (!START.test(String.fromCharCode(...source.slice(0, 16))))
      throw builder.refusal('This is not a Parquet file.');
    throw builder.refusal(
      'This Parquet file is cut short, or its writer has not closed it yet. Copy or download it again once it is complete.',
    );
  }
  const footer = source.slice(Math.max(0, size - 8 - tail.readUInt32LE()), size);
  const metadata = libraries().parquetMetadata(footer, { geoparquet: false });
  const counted = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
  if (counted !== metadata.num_rows) throw new Error('the row groups do not add up');
  const variant = metadata.schema.find((element) => element.logical_type?.type === 'VARIANT');
  if (variant) {
    throw builder.refusal(
      `The column ${quote(variant.name)} is a VARIANT, which cannot be read. Save it as a struct, or as JSON text.`,
    );
  }
  return metadata;
}

function open(column: ParquetColumn, chunk: ColumnChunk, source: ByteSource, builder: TableBuilder): void {
  if (chunk.crypto_metadata) throw builder.refusal(ENCRYPTED);
  if (chunk.file_path)
    throw builder.refusal('This is only the summary of a Parquet data set. Choose its folder.');
  const meta = chunk.meta_data!;
  if (meta.codec === 'LZO') {
    throw builder.refusal(
      'This Parquet file is compressed with LZO, which cannot be read. Save it with Snappy or zstd.',
    );
  }
  if (meta.path_in_schema.join() !== column.node.path.join() || meta.type !== column.node.element.type) {
    throw new Error('a column is not that of the schema');
  }
  // Some writers give a dictionary that is not there the offset 0.
  const start = Number(meta.dictionary_page_offset || meta.data_page_offset);
  const end = start + Number(meta.total_compressed_size);
  if (!(start >= 0 && start <= end && end <= source.size)) throw new Error('a column lies outside the file');
  column.open(source.slice(start, end), meta);
}
