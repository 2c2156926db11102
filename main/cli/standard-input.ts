import { readSync } from 'node:fs';
import { isatty } from 'node:tty';
import { badFile, inMemory } from '../../shared/input/formats/format';
import { MEGABYTE } from '../../shared/input/limits';
import { checkSize, STANDARD_INPUT, unpacked, type EventFile } from '../input/files';

const name = 'standard input';
let read: Uint8Array | undefined;

/** All of it, read once and kept, since a command may read a source several times. */
export function standardInput(): EventFile {
  if (isatty(0))
    throw badFile({ name }, 'Nothing is piped in. Pipe the events to this command, or name their file.');
  const bytes = (read ??= readAll());
  return { name, path: STANDARD_INPUT, version: '', files: [() => unpacked(inMemory(name, bytes))] };
}

function readAll(): Uint8Array {
  const buffer = Buffer.alloc(MEGABYTE);
  const chunks: Buffer[] = [];
  for (let size = 0, length; (length = readSync(0, buffer)) > 0;) {
    checkSize(name, (size += length));
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  const all = Buffer.concat(chunks);
  return new Uint8Array(all.buffer, all.byteOffset, all.length);
}
