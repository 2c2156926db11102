import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { badFile, inMemory } from '../../shared/input/formats/format';
import { checkSize, STANDARD_INPUT, unpacked, type EventFile } from '../input/files';

const name = 'standard input';
let read: EventFile | undefined;

/** All of it, read once and kept, since a command may read a source several times. */
export function standardInput(): EventFile {
  if (read) return read;
  if (isatty(0))
    throw badFile({ name }, 'Nothing is piped in. Pipe the events to this command, or name their file.');
  const bytes = readFileSync(0);
  checkSize(name, bytes.length);
  return (read = { name, path: STANDARD_INPUT, version: '', files: [() => unpacked(inMemory(name, bytes))] });
}
