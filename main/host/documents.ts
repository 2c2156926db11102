import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import example from '../../examples/card-fraud.tidemark.json';
import { BadInput, located } from '../../shared/base/problem';
import { documentName } from '../../shared/graph/document-name';
import { serialisePipeline } from '../../shared/graph/file';
import type { Pipeline } from '../../shared/schema/pipeline';
import {
  CHANGED_ON_DISK,
  outcomeOf,
  type Draft,
  type OpenDocument,
  type Startup,
} from '../../shared/protocol/host';
import { writeAtomically } from './writing';
import { readPipelineFile, relocate } from './pipeline-file';
import { isDead } from './processes';
import { withTables } from './tables';
import type { KeptDraft, Workspace } from './workspace';

/** One window's files and its draft. Throws `BadInput`. */
export class Documents {
  /** Each file as this window last read or wrote it, for a caller that names no revision. */
  readonly #revisions = new Map<string, string | undefined>();
  /** What this window's own saves replaced since it opened a document. A caller may still name one of them. */
  readonly #replaced = new Set<string | undefined>();
  /** The file that this window shows, and shows again after a reload. */
  #shown: string | undefined;
  /** The script that it opened last. A document does not name its script's file. */
  #script: { path: string; pipeline: Pipeline } | undefined;
  /** What it shows, while that is in no file and needs no draft. */
  #unfiled: OpenDocument | undefined;
  #started = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly window: string,
  ) {}

  async start(): Promise<Omit<Startup, 'shell'>> {
    const asked = this.#shown ?? this.workspace.current;
    const isReload = this.#shown !== undefined || this.#unfiled !== undefined;
    this.#started = true;
    const found = await this.#unopenedDrafts();
    const drafts = found.map(([id, kept]) => describeDraft(id, kept));
    const own = found.findIndex(([id]) => id === this.window);
    const left = found.findIndex(([, kept]) => isAbandoned(kept) && (asked ?? kept.path) === kept.path);
    const draft = drafts[own] ?? (isReload ? undefined : drafts[left]);
    if (draft) {
      return { document: await this.openDraft(draft.id), drafts: drafts.filter((other) => other !== draft) };
    }
    if (this.#unfiled) return { document: this.#unfiled, drafts };
    const path = asked ?? (await this.workspace.recentFiles())[0];
    const opened = path === undefined ? undefined : await outcomeOf(() => this.open(path));
    if (opened?.status === 'done') return { document: opened.value, drafts };
    return {
      document: { pipeline: example as Pipeline, unsaved: false },
      drafts,
      problem: opened?.status === 'refused' ? opened.problems[0] : undefined,
    };
  }

  async open(file: string): Promise<OpenDocument> {
    const path = resolve(file);
    const { pipeline, bytes, isScript } = await readPipelineFile(path).catch((error: unknown) => {
      // It is not the open document, so the message must name it.
      throw located(error, { file: path });
    });
    this.#replaced.clear();
    const bound = withTables(pipeline, this.workspace.tables.get(path) ?? [], () => true);
    if (!isScript)
      return { ...(await this.#noteOnDisk(bound, path, fingerprint(bytes))), unsaved: bound !== pipeline };
    // The document holds more than a script can, so a save must not go to the script's file.
    this.#script = { path, pipeline: bound };
    await this.workspace.noteOpened(path);
    return { pipeline: bound, unsaved: false };
  }

  save(document: OpenDocument, file: string, overwrite = false): Promise<OpenDocument> {
    const path = resolve(file);
    const pipeline = relocate(document.pipeline, document.path, path);
    const text = serialisePipeline(pipeline);
    return this.workspace.saves.take(async () => {
      const guarded = !overwrite && path === document.path;
      const revision = this.#replaced.has(document.revision) ? undefined : document.revision;
      // A save whose answer was lost is sent again, and finds its own text there.
      const differs = async (): Promise<boolean> =>
        (await this.changedOnDisk(path, revision)) && this.changedOnDisk(path, fingerprint(text));
      if (guarded && (await differs())) {
        const message = 'Another program wrote this file after it was opened here. Saving would undo that.';
        throw new BadInput({ file: path, place: CHANGED_ON_DISK, message });
      }
      await writeAtomically(path, text);
      this.#replaced.add(document.revision);
      return this.#noteOnDisk(pipeline, path, fingerprint(text));
    });
  }

  async changedOnDisk(path: string, revision = this.#revisions.get(path)): Promise<boolean> {
    // A file that is gone holds nothing that a save could destroy.
    const now = (await revisionOf(path)) ?? revision;
    return revision !== undefined && now !== revision;
  }

  keepDraft({ pipeline, path, unsaved, revision }: OpenDocument): Promise<void> {
    const { drafts } = this.workspace;
    const opened = this.#script?.pipeline;
    const isScript = !unsaved && pipeline.script === opened?.script && pipeline.name === opened?.name;
    this.#shown = path ?? (isScript ? this.#script?.path : undefined);
    this.#unfiled = this.#shown === undefined && !unsaved ? { pipeline, unsaved } : undefined;
    // A page from an earlier server must not displace the file that this one was started on.
    if (this.#started) this.workspace.current = this.#shown;
    if (!unsaved) return drafts.remove(this.window);
    return drafts.write(this.window, {
      pipeline,
      path,
      fingerprint: path && (revision ?? this.#revisions.get(path)),
      process: process.pid,
    });
  }

  async drafts(): Promise<Draft[]> {
    const found = await this.#unopenedDrafts();
    return found.flatMap(([id, kept]) => (id === this.window ? [] : describeDraft(id, kept)));
  }

  /** The draft becomes this window's. It is written anew before the old one goes. */
  async openDraft(id: string): Promise<OpenDocument> {
    const draft = await this.workspace.drafts.read(id);
    if (!draft) throw new BadInput({ message: 'That unsaved work is gone: another window took it up.' });
    const { pipeline, path, fingerprint: revision } = draft;
    const document = { pipeline, path, unsaved: true, revision };
    this.#replaced.clear();
    if (path !== undefined) this.#revisions.set(path, revision);
    try {
      await this.keepDraft(document);
      if (id !== this.window && isAbandoned(draft)) await this.workspace.drafts.remove(id);
    } catch (error) {
      // On a full disk the work still opens, and the old draft stays.
      if (!(error instanceof BadInput)) throw error;
    }
    return document;
  }

  async discardDraft(id: string): Promise<void> {
    const { drafts, openWindows } = this.workspace;
    const draft = await drafts.read(id);
    if (draft && (!isAbandoned(draft) || (id !== this.window && openWindows.has(id))))
      throw new BadInput({ message: 'Another window of Tidemark may have that work open, so it stays.' });
    await drafts.remove(id);
  }

  async #noteOnDisk(pipeline: Pipeline, path: string, revision: string): Promise<OpenDocument> {
    this.#revisions.set(path, revision);
    await this.workspace.noteOpened(path);
    return { pipeline, path, unsaved: false, revision };
  }

  /** All but those of this host's other open windows, the latest first. */
  async #unopenedDrafts(): Promise<[id: string, draft: KeptDraft][]> {
    const { drafts, openWindows } = this.workspace;
    const found: [string, KeptDraft][] = [];
    for (const id of await drafts.names()) {
      const draft = id === this.window || !openWindows.has(id) ? await drafts.read(id) : undefined;
      if (draft?.pipeline) found.push([id, draft]);
    }
    return found;
  }
}

function describeDraft(id: string, draft: KeptDraft): Draft {
  return { id, name: documentName(draft), path: draft.path };
}

/** Another Tidemark that still runs may have it open, and counts on it. Such a draft is only ever copied. */
function isAbandoned({ process: writer = process.pid }: KeptDraft): boolean {
  return writer === process.pid || isDead(writer);
}

/** Undefined for a file that is gone, or cannot be read. */
export function revisionOf(path: string): Promise<string | undefined> {
  return readFile(path).then(fingerprint, () => undefined);
}

export function fingerprint(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
