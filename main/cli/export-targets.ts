// What an export may write over.

import { access, constants, readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import { filesOf } from '../../shared/graph/source-files';
import { followLinks, isInside, onDisk } from '../host/disk';
import { writeAtomically } from '../host/writing';
import type { OpenPipeline } from './pipeline';

const UNWRITABLE = 'It cannot be written, so nothing was.';

/** Refuses the job's file, its rows, and a file that is named twice, whatever links lead to them. */
export async function requireApart({ pipeline, path }: OpenPipeline, files: string[]): Promise<void> {
  const inputs = [path, ...filesOf({ nodes: [...pipeline.nodes, ...(pipeline.shelved ?? [])] })];
  const taken = await Promise.all(
    inputs.map((file) => resolve(path, '..', file)).map((file) => followLinks(file).catch(() => file)),
  );
  for (const file of files) {
    const target = await onDisk(UNWRITABLE, file, () => followLinks(resolve(file)));
    const exists = await stat(target).then(Boolean, () => false);
    // A source may read a folder of parts.
    if (taken.some((own) => own === target || (exists && isInside(own, target))))
      throw new BadInput({ file, message: 'The export would write over this file. Choose another name.' });
    taken.push(target);
  }
}

async function requireRoom(file: string, text: string, force: boolean): Promise<void> {
  const target = await followLinks(resolve(file));
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new BadInput({ file, message: 'This is not a file. Choose another name.' });
  for (const path of [dirname(target), ...(old ? [target] : [])]) await access(path, constants.W_OK);
  if (!old || force) return;
  if (old.size !== Buffer.byteLength(text) || (await readFile(target, 'utf8')) !== text)
    throw new BadInput({
      file,
      message: 'This file exists, with other content. Choose another name, or add --force.',
    });
}

/** Checks every file before it writes any. Only `force` replaces one that has other content. */
export async function writeUnlessTaken(texts: ReadonlyMap<string, string>, force = false): Promise<void> {
  for (const [file, text] of texts) await onDisk(UNWRITABLE, file, () => requireRoom(file, text, force));
  for (const [file, text] of texts) await writeAtomically(file, text);
}
