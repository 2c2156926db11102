import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, parse, relative, resolve, sep } from 'node:path';
import { BadInput, type Problem } from '../../shared/base/problem';
import { parsePipeline, serialisePipeline } from '../../shared/graph/file';
import { unicodeOf } from '../../shared/input/formats/encoding';
import { inMemory } from '../../shared/input/formats/format';
import { emptyPipeline, type Pipeline } from '../../shared/schema/pipeline';
import { withFiles } from '../../shared/graph/source-files';
import { isInside, onDisk } from './disk';

const MAX_MEGABYTES = 256;

export interface PipelineFile {
  pipeline: Pipeline;
  bytes: Uint8Array;
  /** Whether the file is a script and no more. */
  isScript: boolean;
  /** The mistake in its script. It still opens, to be mended. */
  problem?: Problem;
  /** Whether the nodes that it had were not its script's. */
  replanned?: boolean;
  /** The names of its script's tables. */
  declared?: string[];
}

export const isScriptFile = (path: string): boolean => /\.sql$/i.test(path);

export async function readPipelineFile(path: string): Promise<PipelineFile> {
  const bytes = await onDisk('It could not be read.', undefined, async () => {
    const found = await stat(path);
    // A device may never end.
    if (found.isCharacterDevice() || found.isBlockDevice()) {
      throw new BadInput({ message: 'This is a device, not a file.' });
    }
    if (found.size > MAX_MEGABYTES * 2 ** 20) {
      const message = `A pipeline file may have at most ${MAX_MEGABYTES} MB. Keep its rows in an event file.`;
      throw new BadInput({ message });
    }
    return readFile(path);
  });
  const isScript = isScriptFile(path);
  const written = isScript
    ? { ...emptyPipeline(), name: parse(path).name, script: decode(bytes) }
    : parsePipeline(decode(bytes));
  if (written.script === undefined) return { pipeline: written, bytes, isScript };
  const [{ withScript }, { planScript }] = await Promise.all([
    import('../../shared/sql/document'),
    import('../../shared/sql/read'),
  ]);
  const pipeline = withScript(written, written.script);
  const { plan, problem } = planScript(written.script);
  const replanned = !isScript && serialisePipeline(pipeline) !== serialisePipeline(written);
  return { pipeline, bytes, isScript, problem, replanned, declared: plan?.declared };
}

/** PowerShell's `>` writes UTF-16. */
export function decode(bytes: Uint8Array): string {
  const encoding = unicodeOf(inMemory('', bytes));
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // Reading on would replace characters, and a save would make that permanent.
    const lines = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1)[0]!.split('\n');
    const message = 'This is not UTF-8 text. Save the file as UTF-8.';
    throw new BadInput({ message, place: `line ${lines.length}` });
  }
}

/**
 * How the pipeline file `to` must name an event file that `from` names so. One within the new folder
 * is named relatively, so that the folder can be handed on. An unsaved pipeline has no folder.
 */
export function relocateFile(file: string, from: string | undefined, to: string | undefined): string {
  const [before, after] = [from, to].map((path) => path && dirname(path));
  if (before === after) return file;
  const events = resolve(before ?? '.', file);
  if (after === undefined || (isAbsolute(file) && !isInside(after, events))) return events;
  return relative(after, events).replaceAll(sep, '/');
}

/** The pipeline as it must read in the file `to`, having been in `from`. */
export function relocate(pipeline: Pipeline, from: string | undefined, to: string): Pipeline {
  return withFiles(pipeline, (file) => relocateFile(file, from, to));
}
