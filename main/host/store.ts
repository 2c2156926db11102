import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWithFolders } from './writing';
import { Turns } from './turns';

const EXTENSION = '.json';

/** Named JSON values in a folder, a file each. Calls take effect in the order they were made. */
export class Store<T> {
  readonly #turns = new Turns();

  constructor(private readonly folder: string) {}

  /** Undefined if there is none, or if its file is damaged. */
  read(name: string): Promise<T | undefined> {
    return this.#turns.take(() => this.#read(name));
  }

  write(name: string, value: T): Promise<void> {
    return this.#turns.take(() => this.#write(name, value));
  }

  update(name: string, change: (value: T | undefined) => T): Promise<void> {
    return this.#turns.take(async () => this.#write(name, change(await this.#read(name))));
  }

  remove(name: string): Promise<void> {
    return this.#turns.take(() => rm(this.#path(name), { force: true }));
  }

  /** The latest written first. */
  names(): Promise<string[]> {
    return this.#turns.take(async () => {
      const found: { name: string; written: number }[] = [];
      for (const file of await readdir(this.folder).catch(() => [])) {
        const info = file.endsWith(EXTENSION) && (await stat(join(this.folder, file)).catch(() => undefined));
        const name = file.slice(0, -EXTENSION.length).replace(/%(\w{4})/g, unescapeUnit);
        if (info) found.push({ name, written: info.mtimeMs });
      }
      return found.sort((a, b) => b.written - a.written).map(({ name }) => name);
    });
  }

  /** Resolves when all that was asked so far is on the disk. */
  settled(): Promise<void> {
    return this.#turns.settled();
  }

  async #read(name: string): Promise<T | undefined> {
    try {
      return JSON.parse(await readFile(this.#path(name), 'utf8')) as T;
    } catch {
      return undefined;
    }
  }

  /** A draft may hold the secrets of a script, so the folder is its owner's alone. */
  async #write(name: string, value: T): Promise<void> {
    await writeWithFolders(this.#path(name), JSON.stringify(value), 0o700);
  }

  /** Any name makes a file of its own within the folder, also where letter case is ignored. */
  #path(name: string): string {
    return join(this.folder, name.replace(/[^a-z0-9-]/g, escapeUnit) + EXTENSION);
  }
}

function escapeUnit(unit: string): string {
  return `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function unescapeUnit(_escape: string, hex: string): string {
  return String.fromCharCode(parseInt(hex, 16));
}
