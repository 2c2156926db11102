import { dirname, parse, resolve } from 'node:path';
import { attempt, BadInput } from '../../shared/base/problem';
import type { Work } from '../../shared/base/work';
import type { Events, Table } from '../../shared/input/events';
import { FILE_SETTINGS } from '../../shared/input/file-settings';
import { isReadFor } from '../../shared/input/formats/outer';
import { readTable } from '../../shared/input/formats/read-table';
import { inlineLoader } from '../../shared/input/inline-loader';
import type { Loader } from '../../shared/input/loader';
import { originOf, readEvents } from '../../shared/input/read-events';
import type { SourceSettings } from '../../shared/input/source-settings';
import { sharedTable, shareTable, type SharedTable } from '../../shared/input/table/sharing';
import { openFile, STANDARD_INPUT, type EventFile } from '../input/files';
import { FORMATS } from '../input/formats';
import { threads } from './threads';

const MOST_TABLES = 64;
const MOST_READINGS = 8;
/** About 1 GB. The table in use stays whatever its size. */
const MOST_CELLS = 120_000_000;
/** What the times, partitions and order of one reading weigh, in cells a row. */
const READING_CELLS = 3;

interface Entry {
  version: string;
  table: Table;
  /** By the settings that they were read with. */
  readings: Map<string, Events>;
}

/** A task's own `params`, with the rows that it needs. */
export interface WithRows<Params = unknown> {
  params: Params;
  pipelinePath: string | undefined;
  /** Of all its files, whether their rows could be lent or not. */
  versions: Map<string, string>;
  entries: {
    key: string;
    version: string;
    shared: SharedTable;
    readings: [string, Omit<Events, 'table'>][];
  }[];
}

/** Loads sources of every kind, and keeps the most recently used. */
export class EventFiles {
  /** By where the rows come from, least recently used first. */
  private readonly entries = new Map<string, Entry>();

  /** For another thread, the versions that it must read: its answers would not fit other rows. */
  private pinned?: ReadonlyMap<string, string>;

  /** Only the command line has a `standardInput`. */
  constructor(private readonly standardInput?: () => EventFile) {}

  /** Files are relative to the pipeline file or, with none, to the working folder. */
  loader(pipelinePath: string | undefined): Loader {
    const folder = pipelinePath === undefined ? '.' : dirname(pipelinePath);
    const used = new Map<string, string>();
    const entryOf = (source: SourceSettings): Work<Entry> => this.entry(source, folder, used);
    return {
      *table(source) {
        return (yield* entryOf(source)).table;
      },
      events: (source) => this.events(source, entryOf(source)),
      spread: (task) => {
        const params: WithRows = {
          params: task.params,
          pipelinePath,
          versions: used,
          entries: this.lend(used),
        };
        return threads.spread({ ...task, params });
      },
    };
  }

  /** For another thread: a loader that starts with the rows of the one that spread a task. */
  static borrowing({ pipelinePath, versions, entries }: WithRows): Loader {
    const files = new EventFiles();
    files.pinned = versions;
    for (const { key, version, shared, readings } of entries) {
      const table = sharedTable(shared);
      const own = new Map(readings.map(([settings, events]) => [settings, { ...events, table }]));
      files.entries.set(key, { version, table, readings: own });
    }
    return files.loader(pipelinePath);
  }

  private lend(keys: ReadonlyMap<string, string>): WithRows['entries'] {
    return [...this.entries].flatMap(([key, { version, table, readings }]) => {
      const shared = keys.has(key) && shareTable(table);
      if (!shared) return [];
      // A declared table or a changelog has code of its own around the rows, so the other thread reads that anew.
      const plain = [...readings].filter(([, events]) => events.table === table && !events.log);
      return {
        key,
        version,
        shared,
        readings: plain.map(([name, events]) => [name, { ...events, table: undefined }]),
      };
    });
  }

  private *events(source: SourceSettings, entry: Work<Entry>): Work<Events> {
    const { table, readings } = yield* entry;
    // All that is not about where the rows come from, or how the job runs.
    const key = JSON.stringify({ ...source, events: null, parallelism: null, replayable: null, cost: null });
    const events = readings.get(key) ?? (yield* readEvents(table, source));
    keep(
      readings,
      key,
      events,
      () => readings.size > MOST_READINGS || (readings.size > 2 && this.cells() > MOST_CELLS),
    );
    return events;
  }

  private *entry(source: SourceSettings, folder: string, used: Map<string, string>): Work<Entry> {
    const origin = originOf(source);
    const file = 'file' in origin ? this.open(origin.file, folder) : undefined;
    const key = JSON.stringify([origin, file?.path, FILE_SETTINGS.map((name) => source[name])]);
    const version = file?.version ?? '';
    if ((this.pinned?.get(key) ?? version) !== version) throw new Error('The file has changed.');
    used.set(key, version);
    let entry = this.entries.get(key);
    if (entry?.version !== version || !isReadFor(entry.table, source)) {
      // The old rows go first, so that both are never held at once.
      this.entries.delete(key);
      entry = undefined;
      const table = yield* file ? readTable(file, source, FORMATS) : inlineLoader.table(source);
      entry = { version, table, readings: new Map() };
    }
    keep(this.entries, key, entry, () => this.entries.size > MOST_TABLES || this.cells() > MOST_CELLS);
    return entry;
  }

  private open(file: string, folder: string): EventFile {
    if (file !== STANDARD_INPUT) return openFile(locate(file, folder), file);
    if (this.standardInput) return this.standardInput();
    const message = 'A dash stands for standard input, which only the command line reads. Choose a file.';
    throw new BadInput({ file, setting: ['file'], message });
  }

  private cells(): number {
    let cells = 0;
    for (const { table, readings } of this.entries.values()) {
      cells += table.length * ((table.width ?? table.fields.length) + readings.size * READING_CELLS);
    }
    return cells;
  }
}

/** Changes when one of the files does, comes or goes. */
export function versionOfFiles(files: readonly string[], pipelinePath: string | undefined): string {
  const versionOf = (file: string): string => {
    const version = attempt(() => openFile(locate(file, dirname(pipelinePath ?? '.')), file).version);
    return version instanceof BadInput ? 'unreadable' : version;
  };
  return files.map(versionOf).join(' ');
}

/** Makes `value` the most recently used, then forgets the least recently used others while there are too many. */
function keep<Value>(cache: Map<string, Value>, key: string, value: Value, tooMany: () => boolean): void {
  cache.delete(key);
  cache.set(key, value);
  for (const oldest of cache.keys()) {
    if (oldest === key || !tooMany()) return;
    cache.delete(oldest);
  }
}

export function locate(file: string, folder: string): string {
  // A stranger's pipeline must reach no network, and on Windows opening \\host\share does.
  const remote =
    /^[a-z][a-z\d+.-]+:\/\//i.test(file) || (process.platform === 'win32' && isOnOtherShare(file, folder));
  if (!remote) return resolve(folder, file);
  const message = 'Events are read from this computer only. Copy the file here first.';
  throw new BadInput({ file, setting: ['file'], message });
}

function isOnOtherShare(file: string, folder: string): boolean {
  return /^[\\/]{2}/.test(file) && !resolve(file).startsWith(parse(resolve(folder)).root);
}
