import { closeSync, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { BadInput } from '../../shared/base/problem';
import { formatNumber } from '../../shared/base/words';
import type { ByteSource } from '../../shared/input/formats/byte-stream';
import { LIMITS, MEGABYTE } from '../../shared/input/limits';

const CHUNK_BYTES = 256 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EACCES: 'You do not have permission to read this file.',
  EPERM: 'You do not have permission to read this file.',
  EBUSY: 'Another program has this file locked. Close it there.',
  Z_BUF_ERROR: 'This gzip file is cut short. Copy or download it again.',
  Z_DATA_ERROR: 'This gzip file is damaged. Copy or download it again.',
};

function megabytes(bytes: number): string {
  return `${formatNumber(Math.ceil(bytes / MEGABYTE))} MB`;
}

/** An event file on disk. Whatever goes wrong with it is `BadInput`. */
export class FileBytes {
  private readonly stats: Stats;

  constructor(
    readonly path: string,
    /** What messages call it. */
    private readonly name: string,
  ) {
    this.stats = this.attempt(() => statSync(path));
    const { size } = this.stats;
    if (this.stats.isDirectory()) this.refuse('This is a folder. Choose a file in it.');
    // A pipe or a device could keep the reader waiting for ever.
    if (!this.stats.isFile()) this.refuse('This is not a regular file. Save the events to a file first.');
    if (size > LIMITS.fileBytes) {
      this.refuse(
        `This file is ${megabytes(size)}, and the limit is ${megabytes(LIMITS.fileBytes)}. Use a part of it.`,
      );
    }
  }

  /** Changes when the file does. */
  get version(): string {
    const { size, mtimeMs, ctimeMs, ino } = this.stats;
    return [size, mtimeMs, ctimeMs, ino].join();
  }

  open(): ByteSource {
    const [start] = this.chunks(2);
    if (start?.[0] !== 0x1f || start[1] !== 0x8b) {
      return { name: this.name, size: this.stats.size, chunks: this.chunks(CHUNK_BYTES) };
    }
    const bytes = this.unpack();
    const chunks = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, i) =>
      bytes.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
    );
    return { name: this.name, size: bytes.length, chunks: chunks.values() };
  }

  /** The file is closed between chunks, since cancelled work is simply never resumed. */
  private *chunks(length: number): Generator<Uint8Array> {
    const buffer = new Uint8Array(length);
    for (let position = 0; position < this.stats.size;) {
      const file = this.attempt(() => openSync(this.path, 'r'));
      let read: number;
      try {
        const wanted = Math.min(length, this.stats.size - position);
        read = this.attempt(() => readSync(file, buffer, 0, wanted, position));
      } finally {
        closeSync(file);
      }
      if (read === 0) return;
      position += read;
      yield buffer.subarray(0, read);
    }
  }

  private unpack(): Uint8Array {
    const { unpackedBytes, smallUnpackedBytes, expansion } = LIMITS;
    const maxOutputLength = Math.min(
      unpackedBytes,
      Math.max(smallUnpackedBytes, this.stats.size * expansion),
    );
    const tooLarge = `This gzip file unpacks to more than ${megabytes(maxOutputLength)}, the limit for one of its size. Unpack it first, or use a part of it.`;
    const unpacked = this.attempt(
      () => gunzipSync(readFileSync(this.path), { maxOutputLength, chunkSize: MEGABYTE }),
      {
        ERR_BUFFER_TOO_LARGE: tooLarge,
      },
    );
    return new Uint8Array(unpacked.buffer, unpacked.byteOffset, unpacked.length);
  }

  private attempt<Result>(action: () => Result, causes: Record<string, string> = {}): Result {
    try {
      return action();
    } catch (error) {
      const { code = 'unknown error' } = error as NodeJS.ErrnoException;
      const where = code === 'ENOENT' && this.path !== this.name ? ` It was looked for at ${this.path}.` : '';
      return this.refuse((causes[code] ?? CAUSES[code] ?? `The file cannot be read (${code}).`) + where);
    }
  }

  private refuse(message: string): never {
    throw new BadInput({ file: this.name, setting: ['file'], message });
  }
}
