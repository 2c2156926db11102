import { access, chmod, constants, mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname, isAbsolute, resolve } from 'node:path';
import stubborn from 'stubborn-fs';
import { SECOND } from '../../shared/base/duration';
import { BadInput } from '../../shared/base/problem';
import { quote } from '../../shared/base/words';
import { CAUSES, followLinks, isInside, onDisk } from './disk';
import { sweepTemporaries, temporaryIn } from './temporaries';

/** After a kill, a power cut or a full disk, the file is either as it was or complete. */
export function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  return onDisk('It could not be written, and is as it was.', path, async () => {
    const old = await stat(path).catch(() => undefined);
    if (old && !old.isFile()) {
      throw new BadInput({ file: path, message: old.isDirectory() ? CAUSES.EISDIR! : 'This is not a file.' });
    }
    const target = await followLinks(resolve(path));
    // Renaming would get past a file that its owner made read-only.
    if (old) await access(target, constants.W_OK);
    await sweepTemporaries(dirname(target));
    const temporary = temporaryIn(dirname(target));
    const file = await open(temporary, 'wx', old?.mode);
    try {
      if (old) {
        // Only root may give a file away, and some disks have no owners or modes.
        await file.chown(old.uid, old.gid).catch(() => {});
        await file.chmod(old.mode).catch(() => {});
      }
      await file.writeFile(content);
      await file.sync();
      await file.close();
      // Windows refuses while a virus scanner or an indexer has either file open.
      await stubborn.retry.rename({ timeout: 5 * SECOND })(temporary, target);
    } catch (error) {
      await file.close().catch(() => {});
      // If this fails too, a later sweep takes the file, and the first error is the one to tell.
      await rm(temporary, { force: true }).catch(() => {});
      throw error;
    }
  });
}

/** As `writeAtomically`, but makes the folders that lead to the file, the last with a `mode`. */
export async function writeWithFolders(
  path: string,
  content: string | Uint8Array,
  mode?: number,
): Promise<void> {
  const folder = dirname(path);
  await onDisk('The folder could not be made.', folder, () => mkdir(folder, { recursive: true }));
  // Some disks have no modes.
  if (mode !== undefined) await chmod(folder, mode).catch(() => {});
  await writeAtomically(path, content);
}

/** Refuses paths that would land outside `folder`, as through a link. */
export function requireInside(folder: string, names: readonly string[]): Promise<void> {
  return onDisk('The folder could not be written.', folder, async () => {
    const root = await followLinks(resolve(folder));
    for (const name of names) {
      if (isAbsolute(name) || !isInside(root, await followLinks(resolve(folder, name)))) {
        const message = `${quote(name)} would be outside this folder, so nothing was written.`;
        throw new BadInput({ file: folder, message });
      }
    }
  });
}

/** `files` maps paths within `folder` to their text. Nothing is written if one would land outside. */
export async function writeFolder(folder: string, files: Record<string, string>): Promise<void> {
  await requireInside(folder, Object.keys(files));
  for (const [name, text] of Object.entries(files)) await writeWithFolders(resolve(folder, name), text);
}
