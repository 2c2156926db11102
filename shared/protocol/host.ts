import { BadInput, type Problem } from '../base/problem';
import type { Value } from '../base/values';
import type { Progress } from '../base/work';
import type { Agreement } from '../export/verify/verdict';
import type { ImportPreview, ImportRequest } from '../insight/import-preview';
import type { FirstPicture } from '../query/timeline/first-picture';
import type { Pipeline } from '../schema/pipeline';
import type { Captured, CaptureRequest, KafkaAccess, TopicSummary } from './capture';
import type { JobName, JobParams, JobResult } from './jobs';
import type { CourseProgress, ProgressNote } from './lesson-progress';
import type { QueryName, QueryParams, QueryResult } from './queries';

/** What a call that depends on the user's input gives. Only Tidemark's own faults reject. */
export type Outcome<T> =
  { status: 'done'; value: T } | { status: 'refused'; problems: Problem[] } | { status: 'cancelled' };

export function refusal(...problems: Problem[]): Outcome<never> {
  return { status: 'refused', problems };
}

/** What `act` gives, or a refusal if it throws `BadInput`. */
export async function outcomeOf<T>(act: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { status: 'done', value: await act() };
  } catch (error) {
    if (error instanceof BadInput) return refusal(error.problem);
    throw error;
  }
}

/** The `place` of the problem when a save would overwrite another program's work. */
export const CHANGED_ON_DISK = 'changed on disk';

/** A browser tells no paths, so it posts a dropped file here, with its name as the query. The answer is an `Outcome` of its path, as JSON. */
export const UPLOAD_PATH = '/upload';

/** The largest file that can be posted. A file that is chosen by its path has no such limit. */
export const MAX_UPLOAD_BYTES = 256 * 2 ** 20;

/** Where a posted file is kept within Tidemark's folder. */
export const uploadFolder = (fingerprint: string): string => `uploads/${fingerprint.slice(0, 16)}`;

/** Whether a path lies in such a folder. */
export const isUpload = (path: string): boolean =>
  /(?:^|[\\/])uploads[\\/][\da-f]{16}[\\/][^\\/]+$/.test(path);

export interface OpenDocument {
  pipeline: Pipeline;
  /** Absent until it is first saved. */
  path?: string;
  /** Whether it holds work that its file does not. */
  unsaved: boolean;
  /** Stands for what its file held when it was read or last saved. */
  revision?: string;
}

export interface Startup {
  shell: 'desktop' | 'browser';
  /** The file asked for, else unsaved work from last time, else the last file, else the example. */
  document: OpenDocument;
  /** Unsaved work from last time that is not `document`, to offer to the user. */
  drafts: Draft[];
  /** Why the file asked for could not be opened. */
  problem?: Problem;
}

export interface Draft {
  id: string;
  name: string;
  path?: string;
}

export interface FileRequest {
  mode: 'open' | 'save' | 'folder';
  title: string;
  /** Without dots; empty for any file. */
  extensions: string[];
  /** The folder to start in, or the path to suggest. */
  near?: string;
  /** Whether a folder will do in place of a file to open. */
  orFolder?: boolean;
}

export interface Folder {
  path: string;
  parent?: string;
  separator: string;
  entries: { name: string; path: string; folder: boolean; bytes: number }[];
}

/** Chosen by the renderer: names a run or a job in progress reports, queries and `cancel`. */
export type Ticket = number;

export interface FirstRowsOptions {
  /** The pipeline file's. */
  path?: string;
  /** The node to show, if rows reach it. */
  watched?: string;
  /** A file that is only the start of a large one, which a browser is still handing over. */
  head?: string;
}

/** All that a run on the first rows answers. Any other answer would be taken for one about all the rows. */
export const FIRST_PICTURE_QUERIES: readonly QueryName[] = ['picture', 'lanes'];

/** What the renderer may ask of the host, over IPC or a WebSocket alike. */
export interface HostApi {
  start(): Promise<Startup>;
  open(path: string): Promise<Outcome<OpenDocument>>;
  /**
   * Writes `document` to `path` atomically, and gives it back as saved: a source's `file` is
   * rewritten to stay right from the new folder. Refused with a `place` of `CHANGED_ON_DISK` when
   * another program wrote the file since it was read, unless `overwrite` is set.
   */
  save(document: OpenDocument, path: string, overwrite?: boolean): Promise<Outcome<OpenDocument>>;
  /** Whether another program wrote `path` since it was opened or saved here. */
  changedOnDisk(path: string): Promise<boolean>;
  /** The `revision` that `path` holds now; undefined if it is gone. */
  revisionOf(path: string): Promise<string | undefined>;
  /** How a pipeline in the file `to` must name the event files that one in `from` names so. */
  relocate(files: string[], from: string | undefined, to: string | undefined): Promise<string[]>;
  /** Changes when one of the event files that a pipeline in `path` names does. */
  versionOfFiles(files: string[], path: string | undefined): Promise<string>;
  /**
   * Called after every edit. Unsaved work is kept where it survives a crash; a saved document clears it.
   * A window has one draft, so ask before putting another document in the place of an unsaved one.
   */
  keepDraft(document: OpenDocument): Promise<void>;
  /** Unsaved work that no window of this host has open, the latest first. */
  drafts(): Promise<Draft[]>;
  openDraft(id: string): Promise<Outcome<OpenDocument>>;
  discardDraft(id: string): Promise<Outcome<void>>;
  recentFiles(): Promise<string[]>;

  /** A small store that outlasts the window. Undefined until written. */
  readSetting(name: string): Promise<Value | undefined>;
  writeSetting(name: string, value: Value): Promise<void>;
  /** What every window has done in the lessons, after adding `note` to it. */
  lessonProgress(note?: ProgressNote): Promise<CourseProgress>;

  /** The native dialog; desktop only. In a browser the renderer shows its own, from `listFolder`. */
  pickFile(request: FileRequest): Promise<string | undefined>;
  listFolder(path?: string): Promise<Outcome<Folder>>;
  /** Keeps a file's bytes, and gives its path. For programs: pages post to `UPLOAD_PATH`, which is quicker. */
  keepUpload(name: string, bytes: Uint8Array): Promise<Outcome<string>>;
  writeFile(path: string, content: string | Uint8Array): Promise<Outcome<void>>;
  /**
   * `files` maps paths within the folder to their text. Nothing is written if one would land outside it. If it replaces
   * files of the user's, it gives a sentence on where those are kept.
   */
  writeFolder(path: string, files: Record<string, string>): Promise<Outcome<string | undefined>>;
  copyText(text: string): Promise<void>;

  /** Cancels the run before it. It can then be queried by its ticket, and so can `shown`, by default the last that finished. */
  run(ticket: Ticket, pipeline: Pipeline, path?: string, shown?: Ticket): Promise<Outcome<void>>;
  /**
   * Cancels the run before it, and runs the first rows of large files that no run has read yet. Undefined if there are
   * none, or those rows give no picture. The ticket then answers `FIRST_PICTURE_QUERIES`.
   */
  firstPicture(
    ticket: Ticket,
    pipeline: Pipeline,
    options: FirstRowsOptions,
  ): Promise<FirstPicture | undefined>;
  /** The import of a large file's first rows, with no pipeline, problem or notes. Undefined for a small file. */
  firstPreview(
    ticket: Ticket,
    request: ImportRequest,
    options: FirstRowsOptions,
  ): Promise<ImportPreview | undefined>;
  /** Undefined when that run is no longer held. */
  query<Name extends QueryName>(
    run: Ticket,
    name: Name,
    params: QueryParams<Name>,
  ): Promise<QueryResult<Name> | undefined>;
  /** `path` is the pipeline file's, for sources that name a file relative to it. */
  job<Name extends JobName>(
    ticket: Ticket,
    name: Name,
    params: JobParams<Name>,
    path?: string,
  ): Promise<Outcome<JobResult<Name>>>;
  /** Exports the pipeline and runs it on a local Flink cluster. It needs Java and Maven. */
  verify(ticket: Ticket, pipeline: Pipeline, path?: string): Promise<Outcome<Agreement>>;
  /** This and `capture` are the only calls that reach another machine. Make them only when the user asks. */
  listTopics(ticket: Ticket, access: KafkaAccess): Promise<Outcome<TopicSummary[]>>;
  /** Once it has a message to keep, it is done even if it is cancelled or fails, and says so. */
  capture(ticket: Ticket, request: CaptureRequest): Promise<Outcome<Captured>>;
  cancel(ticket: Ticket): Promise<void>;
}

export type MenuCommand =
  | 'new'
  | 'open'
  | 'save'
  | 'save-as'
  | 'import'
  | 'capture'
  | 'export-mermaid'
  | 'export-sql'
  | 'export-flink'
  | 'verify'
  | 'undo'
  | 'redo'
  | 'tidy'
  | 'fit'
  | 'commands';

/** What the host tells the renderer. */
export interface RendererApi {
  progress(ticket: Ticket, progress: Progress): void;
  /** The worker has died, and no run can be queried any more. */
  runsLost(message: string): void;
  command(command: MenuCommand): void;
  /** The system asks for a file to be opened: a double click, a second launch or the recent files menu. */
  openRequested(path: string): void;
}

/** These are told, and not answered. */
export const RENDERER_EVENTS: (keyof RendererApi)[] = ['progress', 'runsLost', 'command', 'openRequested'];

/** What Electron's preload gives the page as `window.tidemark`. Messages are in the codec's text. */
export interface DesktopBridge {
  post(message: string): void;
  listen(listener: (message: string) => void): void;
  /** Takes a DOM `File`; empty if that is not on a disk. */
  pathOf(file: object): string;
}
