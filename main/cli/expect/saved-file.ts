import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { attempt, BadInput, describeProblem, type Problem } from '../../../shared/base/problem';
import { filesOf } from '../../../shared/graph/source-files';
import { MEGABYTE } from '../../../shared/input/limits';
import {
  isSpoiltResult,
  parseSavedResult,
  type SavedResult,
} from '../../../shared/insight/saved/saved-result';
import { errorCode, onDisk } from '../../host/disk';
import { writeWithFolders } from '../../host/writing';
import { decode } from '../../host/pipeline-file';
import { jsonText, NamedBadInput } from '../output';
import type { OpenPipeline } from '../pipeline';

/** It is read as one string, which cannot be much longer. */
const MAX_MEGABYTES = 500;

/** It is the saved result that is at fault, not the job. */
export class BadSavedFile extends NamedBadInput {
  constructor(file: string, problem: Problem, advice = '') {
    const { message, place } = problem;
    super(`${describeProblem({ ...problem, file: undefined }, file)} ${advice}`.trimEnd(), [], {
      message,
      place,
    });
  }
}

async function onFile<T>(file: string, act: () => Promise<T>, advice?: string): Promise<T> {
  try {
    return await act();
  } catch (error) {
    throw error instanceof BadInput ? new BadSavedFile(file, error.problem, advice) : error;
  }
}

function checkSize(bytes: number): void {
  if (bytes <= MAX_MEGABYTES * MEGABYTE) return;
  throw new BadInput({
    message: `A saved result may have at most ${MAX_MEGABYTES} MB. Give the job fewer rows.`,
  });
}

/** Undefined if there is no such file. */
function textOf(file: string): Promise<string | undefined> {
  return onDisk('It could not be read.', undefined, async () => {
    const found = await stat(file).catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error;
    });
    if (!found) return undefined;
    if (found.isCharacterDevice() || found.isBlockDevice())
      throw new BadInput({ message: 'This is a device, not a file.' });
    checkSize(found.size);
    const bytes = await readFile(file);
    const text = attempt(() => decode(bytes));
    if (!(text instanceof BadInput)) return text;
    const message = 'This is not a saved result, which is text in UTF-8 or UTF-16.';
    throw new BadInput({ ...text.problem, message });
  });
}

export async function readSavedFile(file: string): Promise<SavedResult> {
  const text = await onFile(file, () => textOf(file));
  if (text === undefined)
    throw new BadSavedFile(file, { message: 'There is no such file. To make it, run this with --update.' });
  const saved = attempt(() => parseSavedResult(text));
  if (!(saved instanceof BadInput)) return saved;
  throw new BadSavedFile(
    file,
    saved.problem,
    isSpoiltResult(text) ? 'To write it anew, run this with --update.' : '',
  );
}

/** What `--update` would replace, if anything. It refuses a file that holds something else. */
export function readToReplace(
  file: string,
  { pipeline, path }: OpenPipeline,
): Promise<SavedResult | undefined> {
  const real = (name: string): Promise<string> => realpath(name).catch(() => resolve(name));
  const read = async (): Promise<SavedResult | undefined> => {
    const inputs = [path, ...filesOf(pipeline).map((name) => resolve(dirname(path), name))];
    if ((await Promise.all(inputs.map(real))).includes(await real(file)))
      throw new BadInput({ message: 'This is the job or its data, not a saved result.' });
    const text = await textOf(file);
    return text === undefined || isSpoiltResult(text) ? undefined : parseSavedResult(text);
  };
  return onFile(file, read, '--update left it as it is.');
}

/** A row to a line, so that version control shows which rows changed. */
export function writeSavedFile(file: string, result: SavedResult): Promise<void> {
  return onFile(file, () => {
    const pieces: Buffer[] = [];
    let bytes = 0;
    for (const piece of jsonText(result)) {
      pieces.push(Buffer.from(piece));
      checkSize((bytes += pieces.at(-1)!.length));
    }
    return writeWithFolders(file, Buffer.concat(pieces));
  });
}
