import { BadInput } from '../../base/problem';
import { isRow } from '../../base/values';
import type { Work } from '../../base/work';
import type { Table } from '../events';
import type { SourceSettings } from '../source-settings';
import { decode } from '../table/text';
import { ByteStream, type ByteSource } from './byte-stream';
import { readCsv } from './csv';
import { readLines, readObjects } from './json';
import { parseJson } from './json-text';
import { BINARY, DUMP_AS_JSON, isConsoleLine } from './kafka';
import { isNoise } from './noise';

/** How much of a file decides its format. Its name decides nothing. */
const HEAD_BYTES = 128 * 1024;

/** By the bytes that they start with. */
const OTHER_FORMATS: [start: string, message: string][] = [
  ['PAR1\x15', 'This is a Parquet file. Export its rows as CSV or JSON Lines.'],
  ['Obj\x01', 'This is an Avro file. Turn it into JSON Lines, for example with avro-tools tojson.'],
  ['PK\x03\x04', 'This is a zip archive or a spreadsheet. Unpack it, or save the sheet as CSV.'],
  ['\xd0\xcf\x11\xe0', 'This is a spreadsheet. Save the sheet as CSV.'],
  ['\x28\xb5\x2f\xfd', 'This file is packed with zstd. Unpack it first, or pack it with gzip.'],
  ['BZh91AY', 'This file is packed with bzip2. Unpack it first, or pack it with gzip.'],
  ['\xfd7zXZ', 'This file is packed with xz. Unpack it first, or pack it with gzip.'],
];

/** Reads an event file in any of the supported formats. */
export function* readTable(
  source: ByteSource,
  settings: Pick<SourceSettings, 'decimalMark'> & Partial<Pick<SourceSettings, 'separator'>>,
): Work<Table> {
  const stream = new ByteStream(source);
  while (stream.bytes.length < HEAD_BYTES && stream.more());
  const refuse = (message: string): never => {
    throw new BadInput({ file: source.name, setting: ['file'], message });
  };
  const start = String.fromCharCode(...stream.bytes.subarray(0, 1024));
  const other = OTHER_FORMATS.find(([magic]) => start.startsWith(magic));
  if (other) refuse(other[1]);

  const head = decode(stream.bytes, 0, Math.min(HEAD_BYTES, stream.bytes.length));
  if (stream.ended && !/\S/.test(decode(stream.bytes))) refuse('The file is empty.');
  const lines = head
    .split(/\r\n?|\n/, 1000)
    .filter((line) => !isNoise(line))
    .slice(0, 20);
  const first = lines[0]?.trim() ?? '';
  const most = (test: (line: string) => boolean): boolean => lines.filter(test).length * 2 > lines.length;
  const firstWithValue = lines.find((line) => !line.endsWith('\tnull')) ?? lines[0] ?? '';
  if (isConsoleLine(firstWithValue) || most((line) => /^\w+Time:\d/.test(line)))
    return yield* readLines(stream, true);
  if (/^\[\s*(?:[{\]]|$)/.test(first)) return yield* readObjects(stream);
  if (first.startsWith('{') || first === 'null') {
    return yield* lines.some(isWholeObject) ? readLines(stream, false) : readObjects(stream);
  }
  if (most(isWholeObject)) return yield* readLines(stream, false);
  // NULs at the end of a cell are padding.
  // oxlint-disable-next-line no-control-regex
  if (start.replace(/\x00+(?=[,;|\t"\r\n])/g, '').split(BINARY).length > 1 + start.length / 50) {
    refuse(
      `This file is binary, not text. Events are read from CSV or JSON. Is it Avro or Protobuf? ${DUMP_AS_JSON}`,
    );
  }
  return yield* readCsv(stream, settings.decimalMark, settings.separator);
}

function isWholeObject(line: string): boolean {
  return line.startsWith('{') && isRow(parseJson(line.replace(/,$/, '')));
}
