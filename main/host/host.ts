import { createBirpc } from 'birpc';
import { codec } from '../../shared/protocol/codec';
import {
  outcomeOf,
  RENDERER_EVENTS,
  type HostApi,
  type RendererApi,
  type Startup,
} from '../../shared/protocol/host';
import { writeAtomically } from './writing';
import { writeFlinkProject } from './flink-project';
import { Documents, revisionOf } from './documents';
import { versionOfFiles } from './event-files';
import { keepUpload, listFolder } from './folders';
import { relocateFile } from './pipeline-file';
import { built } from './places';
import { Runner } from './runner';
import type { Workspace } from './workspace';

/** What differs between the desktop app and a browser. */
export interface Shell extends Pick<HostApi, 'pickFile' | 'copyText'> {
  name: Startup['shell'];
}

/** Carries the codec's text to a page and back. */
export interface Channel {
  post(message: string): void;
  listen(listener: (message: string) => void): void;
}

export interface Connection {
  renderer: RendererApi;
  /** Frees the worker, and leaves the draft for the next window to take up. */
  close(): void;
}

/** The host of one window. It outlives a connection, so that a page can come back to it. */
export class Host {
  readonly #documents: Documents;
  #connection: Connection | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly shell: Shell,
    private readonly window: string,
  ) {
    this.#documents = new Documents(workspace, window);
  }

  connect(channel: Channel): Connection {
    this.#connection?.close();
    const runner = new Runner({
      script: built.worker,
      progress: (...args) => renderer.progress(...args),
      died: (message) => renderer.runsLost(message),
    });
    const rpc = createBirpc<RendererApi, HostApi>(this.#api(runner), {
      ...codec,
      post: (message: string) => channel.post(message),
      on: (listener) =>
        channel.listen((message) => void Promise.resolve(listener(message)).catch(console.error)),
      eventNames: RENDERER_EVENTS,
      // A message that cannot be read or written must not end the process.
      onGeneralError(error) {
        console.error(error);
        return true;
      },
    });
    const renderer: RendererApi = rpc;
    const connection = {
      renderer,
      close: (): void => {
        runner.stop();
        if (this.#connection === connection) this.workspace.openWindows.delete(this.window);
      },
    };
    this.workspace.openWindows.add(this.window);
    // It loads while the page does.
    runner.start();
    return (this.#connection = connection);
  }

  #api(runner: Runner): HostApi {
    const { workspace, shell } = this;
    const documents = this.#documents;
    return {
      ...runner.api,
      start: async () => ({ shell: shell.name, ...(await documents.start()) }),
      open: (path) => outcomeOf(() => documents.open(path)),
      save: (document, path, overwrite) => outcomeOf(() => documents.save(document, path, overwrite)),
      changedOnDisk: (path) => documents.changedOnDisk(path),
      revisionOf,
      relocate: async (files, from, to) => files.map((file) => relocateFile(file, from, to)),
      versionOfFiles: async (files, path) => versionOfFiles(files, path),
      keepDraft: (document) => documents.keepDraft(document),
      drafts: () => documents.drafts(),
      openDraft: (id) => outcomeOf(() => documents.openDraft(id)),
      discardDraft: (id) => outcomeOf(() => documents.discardDraft(id)),
      recentFiles: () => workspace.recentFiles(),
      readSetting: (name) => workspace.settings.read(name),
      writeSetting: (name, value) => workspace.settings.write(name, value),
      lessonProgress: (note) => workspace.lessonProgress(note),
      pickFile: (request) => shell.pickFile(request),
      listFolder: (path) => outcomeOf(() => listFolder(path)),
      keepUpload: (name, bytes) => outcomeOf(() => keepUpload(workspace.home, name, bytes)),
      writeFile: (path, content) => outcomeOf(() => writeAtomically(path, content)),
      writeFolder: (path, files) => outcomeOf(() => writeFlinkProject(path, files)),
      copyText: (text) => shell.copyText(text),
    };
  }
}
