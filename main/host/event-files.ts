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
import { openFile, STANDARD_INPUT, type EventFile } from '../input/files';
import { FORMATS } from '../input/formats';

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

/** Loads sources of every kind, and keeps the most recently used. */
export class EventFiles {
  /** By where the rows come from, least recently used first. */
  private readonly entries = new Map<string, Entry>();

  /** Only the command line has a `standardInput`. */
  constructor(private readonly standardInput?: () => EventFile) {}

  /** Files are relative to the pipeline file or, with none, to the working folder. */
  loader(pipelinePath: string | undefined): Loader {
    const folder = pipelinePath === undefined ? '.' : dirname(pipelinePath);
    return { table: (source) => this.table(source, folder), events: (source) => this.events(source, folder) };
  }

  private *table(source: SourceSettings, folder: string): Work<Table> {
    return (yield* this.entry(source, folder)).table;
  }

  private *events(source: SourceSettings, folder: string): Work<Events> {
    const { table, readings } = yield* this.entry(source, folder);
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

  private *entry(source: SourceSettings, folder: string): Work<Entry> {
    const origin = originOf(source);
    const file = 'file' in origin ? this.open(origin.file, folder) : undefined;
    const key = JSON.stringify([origin, file?.path, FILE_SETTINGS.map((name) => source[name])]);
    const version = file?.version ?? '';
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
