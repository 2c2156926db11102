import { closeSync, openSync, readdirSync, readSync, statSync, type Stats } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatNumber } from '../../shared/base/words';
import { badFile, type ByteSource } from '../../shared/input/formats/format';
import type { Parts } from '../../shared/input/formats/read-table';
import { LIMITS, MEGABYTE } from '../../shared/input/limits';
import { unpack } from './packs';

/** What a source or a flag names in place of a file. */
export const STANDARD_INPUT = '-';

/** The whole path of an event file that a command was given. */
export function givenFile(file: string): string {
  return file === STANDARD_INPUT || file === '/dev/stdin' ? STANDARD_INPUT : resolve(file);
}

/** An event file or a folder of parts. Whatever goes wrong with it is `BadInput`. */
export interface EventFile extends Parts {
  path: string;
  /** Changes when its content does. */
  version: string;
}

export interface DiskFile extends EventFile {
  /** Of all its parts, as they lie on the disk. */
  size: number;
  /** Not unpacked. */
  firstPart: ByteSource;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EACCES: 'You do not have permission to read this file.',
  EPERM: 'You do not have permission to read this file.',
  EBUSY: 'Another program has this file locked. Close it there.',
};

/** `name` is what messages call it. */
export function openFile(path: string, name: string): DiskFile {
  const stats = attempt(path, name, () => statSync(path));
  const found = stats.isDirectory() ? partsIn(path, name) : [{ path, name, stats }];
  if (found.length === 0) throw badFile({ name }, 'This folder has no files to read.');
  // A pipe or a device could keep the reader waiting for ever.
  if (!stats.isDirectory() && !stats.isFile())
    throw badFile(
      { name },
      `This is not a regular file. Save the events to one, or pipe them to the command line and name them ${STANDARD_INPUT}.`,
    );
  const total = found.reduce((sum, part) => sum + part.stats.size, 0);
  checkSize(name, total);
  return {
    name,
    path,
    size: total,
    firstPart: onDisk(found[0]!),
    version: found
      .map(({ stats: { size, mtimeMs, ctimeMs, ino } }) => [size, mtimeMs, ctimeMs, ino].join())
      .join(' '),
    files: found.map((part) => () => unpacked(onDisk(part))),
  };
}

export function checkSize(name: string, size: number): void {
  const megabytes = (bytes: number): string => `${formatNumber(Math.ceil(bytes / MEGABYTE))} MB`;
  if (size > LIMITS.fileBytes)
    throw badFile(
      { name },
      `This is ${megabytes(size)} or more, and the limit is ${megabytes(LIMITS.fileBytes)}. Use a part of it.`,
    );
}

/** An archive's parts may be packed in turn, but not without end. */
export function unpacked(source: ByteSource, depth = 0): ByteSource | Parts {
  const inside = depth < 3 ? unpack(source) : undefined;
  if (!inside) return source;
  const parts = inside.filter(({ name }) => name.slice(source.name.length).split('/').every(isPart));
  return { name: source.name, files: inOrder(parts).map((part) => () => unpacked(part, depth + 1)) };
}

/** Writers mark what is not data, or not complete yet, by a dot or an underscore: `_SUCCESS`, `.part-0.crc`. A job may lie there too. */
const isPart = (name: string): boolean => !/^\.|^_[^=]*$|^readme\b|\.(?:tidemark\.json|sql|md)$/i.test(name);

/** `part-2` comes before `part-10`. */
function inOrder<Named extends { name: string }>(items: Named[]): Named[] {
  if (items.length < 2) return items;
  const byName = new Intl.Collator('en', { numeric: true });
  return items.toSorted((a, b) => byName.compare(a.name, b.name));
}

interface Found {
  path: string;
  name: string;
  stats: Stats;
}

function partsIn(folder: string, folderName: string): Found[] {
  const found: Found[] = [];
  const folders = [{ path: folder, name: folderName.replace(/[\\/]$/, '') }];
  for (const { path, name } of folders) {
    const entries = attempt(path, name, () => readdirSync(path, { withFileTypes: true }));
    if (entries.some((entry) => /^(?:_delta_log|\.hoodie)$|\.metadata\.json$/.test(entry.name)))
      throw badFile(
        { name: folderName },
        'This is a Delta, Iceberg or Hudi table, whose files also hold rows that were deleted or replaced. Export its rows as Parquet.',
      );
    for (const entry of entries.filter((each) => isPart(each.name))) {
      const inner = { path: join(path, entry.name), name: `${name}/${entry.name}` };
      const stats = attempt(inner.path, inner.name, () => statSync(inner.path));
      // A link to a folder could lead round in a circle.
      if (entry.isDirectory()) folders.push(inner);
      else if (stats.isFile()) found.push({ ...inner, stats });
      if (found.length + folders.length > LIMITS.parts)
        throw badFile(
          { name: folderName },
          `This folder holds more than ${formatNumber(LIMITS.parts)} files, the most that one may. Choose one within it.`,
        );
    }
  }
  return inOrder(found);
}

/** The file is closed between slices, since cancelled work is simply never resumed. */
function onDisk({ path, name, stats: { size } }: Found): ByteSource {
  const slice = (start: number, end: number, scratch?: Uint8Array): Uint8Array => {
    const length = Math.max(0, Math.min(end, size) - start);
    const bytes = scratch && length <= scratch.length ? scratch : new Uint8Array(length);
    const file = openSync(path, 'r');
    try {
      return bytes.subarray(0, readSync(file, bytes, 0, Math.min(length, 2 ** 31 - 1), start));
    } finally {
      closeSync(file);
    }
  };
  return { name, size, slice: (...range) => attempt(path, name, () => slice(...range)) };
}

function attempt<Result>(path: string, name: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    const where = code === 'ENOENT' && path !== name ? ` It was looked for at ${path}.` : '';
    throw badFile({ name }, (CAUSES[code] ?? `The file cannot be read (${code}).`) + where);
  }
}
