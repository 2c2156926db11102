import { constants, gunzipSync } from 'node:zlib';
import { inMemory, type ByteSource } from '../../shared/input/formats/format';
import { HEAD_BYTES } from '../../shared/input/large-files';
import { asBuffer } from './typed-values';

const LINES = 1000;
const LF = 10;
const SYNC_BYTES = 16;
/** Of a gzip file, which unpacks to several times as much. */
const PACKED_BYTES = HEAD_BYTES / 8;

/** The first rows of a file, as a file of their own. Undefined for one that cannot be cut, such as Parquet or zip. */
export function headOf(file: ByteSource): ByteSource | undefined {
  const start = asBuffer(file.slice(0, HEAD_BYTES));
  const bytes = start.toString('latin1', 0, 4) === 'Obj\u0001' ? firstBlocks(start, file) : firstLines(start);
  // A Buffer would slow down readers that have only met plain arrays.
  return bytes && inMemory(file.name, new Uint8Array(bytes));
}

/** Every block of an Avro file ends with the same marker, and so does its header. */
function firstBlocks(start: Buffer, file: ByteSource): Buffer | undefined {
  const marker = file.slice(file.size - SYNC_BYTES, file.size);
  const end = start.indexOf(marker, start.indexOf(marker) + PACKED_BYTES / 2);
  return end < 0 ? undefined : start.subarray(0, end + SYNC_BYTES);
}

function firstLines(start: Buffer): Buffer | undefined {
  const magic = start.toString('latin1', 0, 4);
  const text = magic.startsWith('\x1f\x8b') ? gunzipStart(start) : start;
  // oxlint-disable-next-line no-control-regex
  if (!text || /^(?:PAR1|PK\x03\x04|\x28\xb5\x2f\xfd)/.test(magic)) return undefined;
  let end = 0;
  for (let line = 0; line < LINES && text.includes(LF, end); line++) end = text.indexOf(LF, end) + 1;
  // A list of objects may be all on one line.
  return end > 0 ? text.subarray(0, end) : text;
}

function gunzipStart(start: Buffer): Buffer | undefined {
  try {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: 32 * HEAD_BYTES };
    return gunzipSync(start.subarray(0, PACKED_BYTES), options);
  } catch {
    // Reading the whole file says what is wrong with it.
    return undefined;
  }
}
