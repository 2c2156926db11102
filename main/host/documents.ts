import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import example from '../../examples/card-fraud.tidemark.json';
import { BadInput } from '../../shared/base/problem';
import { serialisePipeline } from '../../shared/model/file';
import type { Pipeline } from '../../shared/model/pipeline';
import {
  CHANGED_ON_DISK,
  outcomeOf,
  type Draft,
  type OpenDocument,
  type Startup,
} from '../../shared/protocol/host';
import { writeAtomically } from './disk';
import { readPipelineFile, relocate } from './pipeline-file';
import type { Workspace } from './workspace';

/** One window's files and its draft. Throws `BadInput`. */
export class Documents {
  /** Of each file's content when this window last read or wrote it. */
  readonly #fingerprints = new Map<string, string | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly window: string,
  ) {}

  async start(): Promise<Omit<Startup, 'shell'>> {
    const asked = this.workspace.current;
    const drafts = await this.#abandonedDrafts();
    const draft = drafts.find(({ path }) => asked === undefined || path === asked);
    if (draft) {
      return { document: await this.openDraft(draft.id), drafts: drafts.filter((other) => other !== draft) };
    }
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
    const { pipeline, bytes } = await readPipelineFile(path).catch((error: unknown) => {
      // It is not the open document, so the message must name it.
      throw error instanceof BadInput ? new BadInput({ ...error.problem, file: path }) : error;
    });
    this.#fingerprints.set(path, fingerprint(bytes));
    await this.workspace.noteOpened(path);
    return { pipeline, path, unsaved: false };
  }

  async save(document: OpenDocument, file: string, overwrite = false): Promise<OpenDocument> {
    const path = resolve(file);
    if (!overwrite && path === document.path && (await this.changedOnDisk(path))) {
      const message = 'Another program wrote this file after it was opened here. Saving would undo that.';
      throw new BadInput({ file: path, place: CHANGED_ON_DISK, message });
    }
    const pipeline = relocate(document.pipeline, document.path, path);
    const text = serialisePipeline(pipeline);
    await writeAtomically(path, text);
    this.#fingerprints.set(path, fingerprint(text));
    await this.workspace.noteOpened(path);
    return { pipeline, path, unsaved: false };
  }

  async changedOnDisk(path: string): Promise<boolean> {
    const known = this.#fingerprints.get(path);
    // A file that is gone holds nothing that a save could destroy.
    const now = await readFile(path).then(fingerprint, () => known);
    return known !== undefined && now !== known;
  }

  keepDraft({ pipeline, path, unsaved }: OpenDocument): Promise<void> {
    const { drafts } = this.workspace;
    this.workspace.current = path;
    if (!unsaved) return drafts.remove(this.window);
    return drafts.write(this.window, { pipeline, path, fingerprint: path && this.#fingerprints.get(path) });
  }

  /** The draft becomes this window's. It is written anew before the old one goes. */
  async openDraft(id: string): Promise<OpenDocument> {
    const draft = await this.workspace.drafts.read(id);
    if (!draft) throw new BadInput({ message: 'That unsaved work is gone: another window took it up.' });
    const document = { pipeline: draft.pipeline, path: draft.path, unsaved: true };
    if (draft.path !== undefined) this.#fingerprints.set(draft.path, draft.fingerprint);
    try {
      await this.keepDraft(document);
      if (id !== this.window) await this.workspace.drafts.remove(id);
    } catch (error) {
      // On a full disk the work still opens, and the old draft stays.
      if (!(error instanceof BadInput)) throw error;
    }
    return document;
  }

  /** The latest first. */
  async #abandonedDrafts(): Promise<Draft[]> {
    const { drafts, openWindows } = this.workspace;
    const found: Draft[] = [];
    for (const id of await drafts.names()) {
      const draft = id === this.window || !openWindows.has(id) ? await drafts.read(id) : undefined;
      if (draft?.pipeline) found.push({ id, name: draft.pipeline.name || 'Untitled', path: draft.path });
    }
    return found;
  }
}

export function fingerprint(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
