import { dirname } from 'node:path';
import { attempt, BadInput } from '../../shared/base/problem';
import type { Work } from '../../shared/base/work';
import { runPipeline } from '../../shared/engine/run';
import { filesOf } from '../../shared/graph/source-files';
import { rowsToRead, type Events, type Table } from '../../shared/input/events';
import { badFile } from '../../shared/input/formats/format';
import { isReadFor } from '../../shared/input/formats/outer';
import { readTable } from '../../shared/input/formats/read-table';
import { LARGE_BYTES } from '../../shared/input/large-files';
import type { Loader } from '../../shared/input/loader';
import { readEvents } from '../../shared/input/read-events';
import type { SourceSettings } from '../../shared/input/source-settings';
import { previewImport, type ImportPreview, type ImportRequest } from '../../shared/insight/import-preview';
import type { FirstRowsOptions } from '../../shared/protocol/host';
import { firstPictureOf, type FirstPicture } from '../../shared/query/timeline/first-picture';
import { countBefore } from '../../shared/query/timeline/viewport';
import type { Pipeline, PipelineNode } from '../../shared/schema/pipeline';
import { planScript } from '../../shared/sql/read';
import type { Run } from '../../shared/trace/reader/run';
import { headOf } from '../input/file-head';
import { openFile, type DiskFile } from '../input/files';
import { FORMATS } from '../input/formats';
import { locate, type EventFiles } from './event-files';

/** The share of the first rows that a job must have read by their end, for its picture to say anything of them. */
const LEAST_READ = 0.1;

/** Shows something of large files at once, from their first rows alone. What that cannot read, the whole read explains. */
export class FirstRows {
  /** The large files that a whole run has read, by path and version. */
  readonly #ran = new Set<string>();

  constructor(private readonly files: EventFiles) {}

  /** From now on, the run before is what the screen shows during a rerun on these files. */
  noteRun(pipeline: Pipeline, path: string | undefined): void {
    for (const file of largeFiles(filesOf(pipeline), { path }).values()) this.#ran.add(identityOf(file));
  }

  *picture(
    pipeline: Pipeline,
    options: FirstRowsOptions,
  ): Work<{ run: Run; picture: FirstPicture } | undefined> {
    const large = largeFiles(filesOf(pipeline), options);
    if ([...large.values()].every((file) => this.#ran.has(identityOf(file)))) return undefined;
    // Its nodes are still those of the last script that could be planned.
    if (pipeline.script !== undefined && planScript(pipeline.script).problem) return undefined;
    const loader = new HeadLoader(large, this.files.loader(options.path));
    const run = yield* runPipeline({ ...pipeline, run: { ...pipeline.run, end: 'hold' } }, loader);
    const heads = [...loader.heads.values()];
    // A static table is all there from the start, so no stretch of a run on a part of it is right.
    if (heads.some(({ isStatic, order }) => isStatic === true || order.length === 0)) return undefined;
    const rows = heads.reduce((sum, events) => sum + rowsToRead(events), 0);
    const cutAt = Math.min(...heads.map(({ arrivalTimes, order }) => arrivalTimes[order.at(-1)!]!));
    // As on Spark, when they end before its next trigger.
    const reads = ({ id }: PipelineNode): boolean => {
      const node = run.node(id);
      return !!node && countBefore(run.frames, run.of(node).received.frame, cutAt) >= rows * LEAST_READ;
    };
    if (!pipeline.nodes.some((node) => node.type !== 'source' && reads(node))) return undefined;
    const picture = firstPictureOf(run, { rows, cutAt }, options.watched);
    return picture && { run, picture };
  }

  *preview(request: ImportRequest, options: FirstRowsOptions): Work<ImportPreview | undefined> {
    const large = largeFiles([String(request.source.file)], options);
    if (large.size === 0) return undefined;
    const loader = new HeadLoader(large, this.files.loader(options.path));
    // These would be said of the whole file.
    const { pipeline: _pipeline, problem: _problem, ...preview } = yield* previewImport({ loader }, request);
    return { ...preview, notes: [] };
  }
}

const identityOf = ({ path, version }: DiskFile): string => `${path} ${version}`;

/** By the names that the pipeline gives them. */
function largeFiles(names: readonly string[], { path, head }: FirstRowsOptions): Map<string, DiskFile> {
  const large = new Map<string, DiskFile>();
  for (const name of names) {
    const file = attempt(() => openFile(locate(name, dirname(path ?? '.')), name));
    if (!(file instanceof BadInput) && (file.size >= LARGE_BYTES || name === head)) large.set(name, file);
  }
  return large;
}

/** Gives only the first rows of the large files, and all the rows of any other source. */
class HeadLoader implements Loader {
  /** By file. */
  readonly heads = new Map<string, Events>();
  readonly #tables = new Map<DiskFile, Table>();

  constructor(
    private readonly large: ReadonlyMap<string | undefined, DiskFile>,
    private readonly whole: Loader,
  ) {}

  *table(source: SourceSettings): Work<Table> {
    const file = this.large.get(source.file);
    if (!file) return yield* this.whole.table(source);
    const known = this.#tables.get(file);
    if (known && isReadFor(known, source)) return known;
    const head = headOf(file.firstPart);
    if (!head) throw badFile(file, 'This file cannot be read in part.');
    const table = yield* readTable(head, source, FORMATS);
    this.#tables.set(file, table);
    return table;
  }

  *events(source: SourceSettings): Work<Events> {
    if (!this.large.has(source.file)) return yield* this.whole.events(source);
    // The cut may go through a row that has several lines.
    const events = yield* readEvents(yield* this.table(source), { ...source, skipUnreadable: true });
    this.heads.set(source.file!, events);
    return events;
  }
}
