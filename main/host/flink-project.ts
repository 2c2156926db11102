import { createHash } from 'node:crypto';
import { constants, copyFile, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import { isRow } from '../../shared/base/values';
import { list } from '../../shared/base/words';
import { isExported, RECORDS, SUPPORT } from '../../shared/export/flink/template';
import { onDisk } from './disk';
import { requireInside, writeFolder } from './writing';

/** Out of the build and of `mvn clean`. It has its own .gitignore, since the project's may be edited. */
const HISTORY = '.tidemark-export';
const DIGESTS = `${HISTORY}/digests.json`;
const IGNORE = `${HISTORY}/.gitignore`;

/** By path, what exports wrote there last. */
type Digests = Map<string, unknown>;

const digestOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** Without them, every file counts as the user's. */
async function digestsIn(folder: string): Promise<Digests> {
  const digests = await readFile(join(folder, DIGESTS), 'utf8')
    .then((text): unknown => JSON.parse(text))
    .catch(() => undefined);
  return new Map(isRow(digests) ? Object.entries(digests) : []);
}

/** The classes of an earlier export that `files` do not replace, which may call what is no longer there. */
async function staleIn(folder: string, files: Record<string, string>, digests: Digests): Promise<string[]> {
  const stale: string[] = [];
  for (const part of [RECORDS, SUPPORT]) {
    const entries = await readdir(join(folder, part), { withFileTypes: true }).catch(() => []);
    for (const path of entries.flatMap((entry) => (entry.isFile() ? `${part}/${entry.name}` : []))) {
      if (path in files || !path.endsWith('.java')) continue;
      if (digests.has(path) || isExported(path, await readFile(join(folder, path), 'utf8'))) stale.push(path);
    }
  }
  return stale;
}

/** Whether there is a file with none of these digests. */
async function holdsOther(file: string, known: unknown[]): Promise<boolean> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) return false;
  return !known.includes(digestOf(await onDisk('It could not be read.', file, () => readFile(file))));
}

/** Copies files to a new folder, and says where. */
async function keep(folder: string, paths: string[]): Promise<string> {
  const taken = await readdir(join(folder, HISTORY));
  const last = Math.max(0, ...taken.map((name) => Number(/^replaced-(\d+)$/.exec(name)?.[1] ?? 0)));
  const backup = join(folder, HISTORY, `replaced-${last + 1}`);
  for (const path of paths) {
    await mkdir(dirname(join(backup, path)), { recursive: true });
    await copyFile(join(folder, path), join(backup, path), constants.COPYFILE_EXCL);
  }
  return `You may have written or edited ${list(paths, 'and', 8)}, so what was there is kept in ${backup}.`;
}

/** Writes an exported project into any folder. If that displaces the user's work, it gives a sentence on where that is now. */
export async function writeFlinkProject(
  folder: string,
  files: Record<string, string>,
): Promise<string | undefined> {
  await requireInside(folder, [...Object.keys(files), DIGESTS, IGNORE]);
  const earlier = await digestsIn(folder);
  const stale = await onDisk('The folder could not be read.', folder, () => staleIn(folder, files, earlier));
  const fresh = new Map(Object.entries(files).map(([path, text]) => [path, digestOf(text)]));
  const own: string[] = [];
  for (const path of [...fresh.keys(), ...stale])
    if (await holdsOther(join(folder, path), [earlier.get(path), fresh.get(path)])) own.push(path);

  await writeFolder(folder, { [IGNORE]: '*\n' });
  const failure = 'Your files could not be copied, so none was replaced.';
  const kept = own.length > 0 ? await onDisk(failure, folder, () => keep(folder, own)) : undefined;
  try {
    for (const path of stale) {
      await onDisk('It could not be removed.', join(folder, path), () => rm(join(folder, path)));
      earlier.delete(path);
    }
    const digests = JSON.stringify(Object.fromEntries([...earlier, ...fresh]), null, 2);
    await writeFolder(folder, { ...files, [DIGESTS]: `${digests}\n` });
  } catch (error) {
    if (!kept || !(error instanceof BadInput)) throw error;
    throw new BadInput({ ...error.problem, message: `${error.problem.message} ${kept}` });
  }
  return kept;
}
