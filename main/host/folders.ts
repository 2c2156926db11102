import { readdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { uploadFolder, type Folder } from '../../shared/protocol/host';
import { onDisk } from './disk';
import { writeWithFolders } from './writing';
import { fingerprint } from './documents';

/** Folders first, hidden entries left out. A file's path lists the folder that it is in. */
export function listFolder(asked = '.'): Promise<Folder> {
  const given = resolve(asked.replace(/^~(?=$|[\\/])/, () => homedir()));
  return onDisk('The folder could not be read.', given, async () => {
    const path = (await stat(given)).isDirectory() ? given : dirname(given);
    const names = (await readdir(path)).filter((name) => !name.startsWith('.'));
    const found = await Promise.all(names.map((name) => describeEntry(path, name)));
    const byName = new Intl.Collator('en', { numeric: true });
    const entries = found
      .flat()
      .sort((a, b) => Number(b.folder) - Number(a.folder) || byName.compare(a.name, b.name));
    return { path, parent: dirname(path) === path ? undefined : dirname(path), separator: sep, entries };
  });
}

/** Nothing for a broken link. */
async function describeEntry(folder: string, name: string): Promise<Folder['entries']> {
  const path = join(folder, name);
  const info = await stat(path).catch(() => undefined);
  return info ? [{ name, path, folder: info.isDirectory(), bytes: info.size }] : [];
}

const safeName = (name: string): string =>
  name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_').replace(/^\.*$/, 'upload');

/** The start of a file that is still arriving. It takes the place of the last, and lies apart from whole files. */
export async function keepHead(home: string, name: string, bytes: Uint8Array): Promise<string> {
  const folder = join(home, 'arriving');
  await onDisk('The folder could not be emptied.', folder, () =>
    rm(folder, { recursive: true, force: true }),
  );
  const path = join(folder, safeName(name));
  await writeWithFolders(path, bytes);
  return path;
}

/** Filed by content, so that an upload never replaces another of the same name. */
export async function keepUpload(home: string, name: string, bytes: Uint8Array): Promise<string> {
  const path = join(home, uploadFolder(fingerprint(bytes)), safeName(name));
  await writeWithFolders(path, bytes);
  return path;
}
