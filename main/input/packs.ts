import { gunzipSync } from 'node:zlib';
import type AdmZip from 'adm-zip';
import { BadInput } from '../../shared/base/problem';
import { formatNumber, quote } from '../../shared/base/words';
import { badFile, inMemory, type ByteSource } from '../../shared/input/formats/format';
import { LIMITS, MEGABYTE } from '../../shared/input/limits';
import { libraries } from './libraries';
import { asBuffer } from './typed-values';
import { fault, unzstd, type Fault } from './zstd';

const AGAIN = 'Copy or download it again.';
const [STORED, DEFLATED] = [0, 8];
/** Entries that show a zip file to be a spreadsheet of Excel, LibreOffice or Numbers. */
const SPREADSHEET = /^(xl\/workbook\.(xml|bin)|content\.xml|Index\/Document\.iwa)$/;

interface Pack {
  name: string;
  /** By its first four bytes, lowest first. */
  fits: (magic: number) => boolean;
  open: (source: ByteSource, bytes: Uint8Array, limit: number) => ByteSource[];
}

const PACKS: readonly Pack[] = [
  {
    name: 'gzip',
    fits: (magic) => (magic & 0xffff) === 0x8b1f,
    open: ({ name }, bytes, limit) => [
      fileOf(name, gunzipSync(bytes, { maxOutputLength: limit, chunkSize: MEGABYTE })),
    ],
  },
  // The second starts a frame that is skipped.
  {
    name: 'zstd',
    fits: (magic) => magic === 0xfd2fb528 || magic >>> 4 === 0x184d2a5,
    open: ({ name }, bytes, limit) => [fileOf(name, unzstd(bytes, limit))],
  },
  // The second is a zip file with nothing in it.
  { name: 'zip', fits: (magic) => magic === 0x04034b50 || magic === 0x06054b50, open: unzip },
];

/** A Buffer would slow down readers that have only met plain arrays. */
function fileOf(name: string, bytes: Uint8Array): ByteSource {
  return inMemory(name, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
}

function unzip(source: ByteSource, bytes: Uint8Array, limit: number): ByteSource[] {
  const buffer = asBuffer(bytes);
  // The list of entries comes last, and ends with this mark, 18 more bytes and a comment of at most 64 kB.
  if (!buffer.subarray(-66_000, -18).includes('PK\u0005\u0006')) throw fault('Z_BUF_ERROR');
  const entries = new (libraries().AdmZip)(buffer).getEntries().filter((entry) => !entry.isDirectory);
  if (entries.some(({ entryName }) => SPREADSHEET.test(entryName))) {
    throw badFile(source, 'This is a spreadsheet. Save the sheet as CSV.');
  }
  if (entries.some(({ header }) => header.encrypted)) {
    throw badFile(source, 'This zip file is encrypted. Unpack it with its password first.');
  }
  const unusual = entries.find(({ header }) => header.method !== STORED && header.method !== DEFLATED);
  if (unusual) {
    throw badFile(
      source,
      `This zip file packs ${quote(unusual.entryName)} by a method other than Deflate. Unpack it first.`,
    );
  }
  if (entries.reduce((sum, { header }) => sum + header.size, 0) > limit) throw fault('ERR_BUFFER_TOO_LARGE');
  return entries.map((entry) =>
    fileOf(`${source.name}/${entry.entryName.replaceAll('\\', '/')}`, contentOf(entry)),
  );
}

/** The file is whole and within the limit by now, so any error of zlib's is damage. */
function contentOf(entry: AdmZip.IZipEntry): Uint8Array {
  try {
    const content = entry.getData();
    if (content.length === entry.header.size) return content;
  } catch (cause) {
    throw new Error('an entry cannot be unpacked', { cause });
  }
  throw new Error('an entry is not of its stated size');
}

/** The files inside a gzip, zstd or zip file, which is told by its content. Undefined for any other file. */
export function unpack(source: ByteSource): ByteSource[] | undefined {
  const magic = source.slice(0, 4).reduceRight((sum, byte) => sum * 256 + byte, 0);
  const pack = PACKS.find(({ fits }) => fits(magic));
  if (!pack) return undefined;
  const { unpackedBytes, smallUnpackedBytes, expansion } = LIMITS;
  const limit = Math.min(unpackedBytes, Math.max(smallUnpackedBytes, source.size * expansion));
  // A failure to load them is not the file's. Node has gzip itself.
  if (pack.name !== 'gzip') libraries();
  try {
    return pack.open(source, source.slice(0, source.size), limit);
  } catch (error) {
    if (error instanceof BadInput) throw error;
    const causes: Record<Fault, string> = {
      Z_BUF_ERROR: `is cut short. ${AGAIN}`,
      ERR_BUFFER_TOO_LARGE: `unpacks to more than ${formatNumber(Math.ceil(limit / MEGABYTE))} MB, the limit for one of its size. Unpack it first, or use a part of it.`,
      DICTIONARY: 'was packed with a dictionary, which it does not hold. Unpack it first.',
      WINDOW: 'was packed with a window above 1 GB, as by --long=31. Unpack it first.',
    };
    const cause = causes[(error as { code?: Fault }).code!] ?? `is damaged. ${AGAIN}`;
    throw badFile(source, `This ${pack.name} file ${cause}`);
  }
}
