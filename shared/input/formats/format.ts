import { fileName } from '../../base/file-name';
import { BadInput } from '../../base/problem';
import type { Progress, Work } from '../../base/work';
import type { SourceSettings } from '../source-settings';
import type { Head } from './head';
import type { TableBuilder } from './table-builder';

/** A file's bytes, after any unpacking. */
export interface ByteSource {
  /** What messages call the file. */
  name: string;
  size: number;
  /** Fewer bytes where the file ends first. They are not to be changed. They may be put in `scratch`, if they fit. */
  slice(start: number, end: number, scratch?: Uint8Array): Uint8Array;
}

/** For a chunk that is used up at once. To allocate each would take longer than to read it. */
export const SCRATCH = new Uint8Array(256 * 1024);

export interface Format {
  /** Whether a file that starts so is of this format. Its name decides nothing. */
  fits(head: Head): boolean;
  /** Adds the rows of a file, or of one of a folder's parts. It starts with `builder.begin`. */
  read(source: ByteSource, builder: TableBuilder, settings: SourceSettings): Work<void>;
  /** For what must wait until all parts are read. */
  finish?(builder: TableBuilder, settings: SourceSettings): Work<void>;
}

export function inMemory(name: string, bytes: Uint8Array): ByteSource {
  return { name, size: bytes.length, slice: (start, end) => bytes.subarray(start, end) };
}

export function readingProgress({ name }: Pick<ByteSource, 'name'>, done: number): Progress {
  return { doing: `Reading ${fileName(name)}`, done: Math.min(1, done) };
}

export function badFile({ name }: Pick<ByteSource, 'name'>, message: string, place?: string): BadInput {
  return new BadInput({ file: name, ...(place !== undefined && { place }), setting: ['file'], message });
}
