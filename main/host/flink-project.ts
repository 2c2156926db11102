import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isExported, RECORDS, SUPPORT } from '../../shared/export/flink/template';
import { onDisk, writeFolder } from './disk';

/** Out of the build and out of git, but not lost, since the user may have edited them. */
export const SET_ASIDE = 'target/earlier-export';

/** The classes of an earlier export that `files` do not replace, which may call what is no longer there. */
async function staleIn(folder: string, files: Record<string, string>): Promise<[string, string][]> {
  const stale: [string, string][] = [];
  for (const part of [RECORDS, SUPPORT]) {
    const entries = await readdir(join(folder, part), { withFileTypes: true }).catch(() => []);
    for (const path of entries.flatMap((entry) => (entry.isFile() ? `${part}/${entry.name}` : []))) {
      if (path in files || !path.endsWith('.java')) continue;
      const text = await readFile(join(folder, path), 'utf8');
      if (isExported(path, text)) stale.push([path, text]);
    }
  }
  return stale;
}

/** Writes an exported project, perhaps over an earlier one. Gives how many classes of that it set aside. */
export async function writeFlinkProject(folder: string, files: Record<string, string>): Promise<number> {
  const stale = await onDisk('The folder could not be read.', folder, () => staleIn(folder, files));
  const copies = stale.map(([path, text]) => [`${SET_ASIDE}/${path}`, text] as const);
  await writeFolder(folder, { ...Object.fromEntries(copies), ...files });
  for (const [path] of stale)
    await onDisk('It could not be removed.', join(folder, path), () => rm(join(folder, path)));
  return stale.length;
}
