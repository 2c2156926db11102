import { access, constants, open, realpath, rm, stat, type FileHandle } from 'node:fs/promises';
import { join, parse } from 'node:path';
import stubborn from 'stubborn-fs';
import { SECOND } from '../../shared/base/duration';
import { BadInput } from '../../shared/base/problem';
import { errorCode, onDisk } from '../host/disk';

const CANNOT_WRITE = 'It could not be written.';

/** A free name beside `file`, such as orders-partial.jsonl. */
async function openBeside(file: string, mode: number): Promise<[string, FileHandle]> {
  const { dir, name, ext } = parse(file);
  for (let n = 1; ; n++) {
    const path = join(dir, `${name}-partial${n > 1 ? `-${n}` : ''}${ext}`);
    try {
      return [path, await open(path, 'wx', mode)];
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/**
 * A dump that is whole after every write, so that a kill loses nothing. One that is to replace
 * a file grows beside it, and takes its place only when complete.
 */
export class DumpFile {
  #size = 0;

  private constructor(
    readonly path: string,
    private readonly handle: FileHandle,
    /** The file that it is to replace. */
    readonly rival?: string,
  ) {}

  static create(file: string, replace: boolean): Promise<DumpFile> {
    return onDisk(CANNOT_WRITE, file, async () => {
      const old = await stat(file).catch(() => undefined);
      if (!old) return new DumpFile(file, await open(file, 'wx'));
      if (!old.isFile()) throw new BadInput({ file, message: 'This is not a file.' });
      if (!replace)
        throw new BadInput({ file, message: 'This file exists. Choose another name, or add --force.' });
      // Renaming would get past a file that its owner made read-only.
      await access(file, constants.W_OK);
      const rival = await realpath(file);
      return new DumpFile(...(await openBeside(rival, old.mode)), rival);
    });
  }

  async append(lines: readonly string[]): Promise<void> {
    if (lines.length === 0) return;
    const bytes = Buffer.from(`${lines.join('\n')}\n`);
    await onDisk(CANNOT_WRITE, this.path, () =>
      this.handle.writeFile(bytes).catch(async (error: unknown) => {
        // A full disk leaves half a line.
        await this.handle.truncate(this.#size);
        throw error;
      }),
    );
    this.#size += bytes.length;
  }

  async keep({ replacing }: { replacing: boolean }): Promise<void> {
    await onDisk(CANNOT_WRITE, this.path, async () => {
      await this.handle.sync().finally(() => this.handle.close());
      if (replacing && this.rival)
        await stubborn.retry.rename({ timeout: 5 * SECOND })(this.path, this.rival);
    });
  }

  async discard(): Promise<void> {
    await this.handle.close();
    await rm(this.path, { force: true });
  }
}
