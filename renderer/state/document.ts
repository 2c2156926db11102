import { temporal } from 'zundo';
import { create } from 'zustand';
import { memo } from '../../shared/base/memo';
import { emptyPipeline, type Pipeline } from '../../shared/model/pipeline';
import type { OpenDocument } from '../../shared/protocol/host';

interface DocumentState extends Omit<OpenDocument, 'unsaved'> {
  /** The pipeline as it was opened, or last saved or kept; undefined for recovered work. */
  saved?: Pipeline;
  /** Where `saved` is, if that is not a file: "the Sandbox of lesson 3". */
  keptIn?: string;
  /** Goes up each time that another document is opened; 0 until the first is. */
  opening: number;
}

export type Change = (pipeline: Pipeline) => Pipeline;

const UNDO_STEPS = 500;
/** Edits of one kind this close together, such as keystrokes, undo as one. */
const BURST_MS = 1000;

/** The open pipeline, with its history. What is selected or shown is in `view.ts`. */
export const useDocument = create<DocumentState>()(
  temporal((): DocumentState => ({ pipeline: emptyPipeline(), opening: 0 }), {
    partialize: ({ pipeline }) => ({ pipeline }),
    equality: (a, b) => a.pipeline === b.pipeline,
    limit: UNDO_STEPS,
  }),
);

const history = useDocument.temporal;
let burst: { name: string; at: number } | undefined;

function withoutUndo(change: Partial<DocumentState>): void {
  history.getState().pause();
  useDocument.setState(change);
  history.getState().resume();
}

/**
 * Changes the pipeline. Edits in quick succession with the same `burstName` are one undo step.
 * One that replaces what the user made, and not just what they are editing, goes through the gate.
 */
export function edit(change: Change, burstName?: string): void {
  const pipeline = change(useDocument.getState().pipeline);
  if (pipeline === useDocument.getState().pipeline) return;
  const continues = burst && burst.name === burstName && performance.now() - burst.at < BURST_MS;
  burst = burstName === undefined ? undefined : { name: burstName, at: performance.now() };
  if (continues) withoutUndo({ pipeline });
  else useDocument.setState({ pipeline });
}

/** The edits of one drag: a single undo step however long it takes, and none once it is cancelled. */
export class Drag {
  #before: { pipeline: Pipeline; steps: ReturnType<typeof history.getState> } | undefined;
  #latest: Pipeline | undefined;
  cancelled = false;

  /** Whether the document is as this drag left it. */
  get isApplied(): boolean {
    return this.#latest === useDocument.getState().pipeline;
  }

  edit(change: Change): void {
    if (this.cancelled) return;
    const { pipeline } = useDocument.getState();
    if (this.isApplied) withoutUndo({ pipeline: change(pipeline) });
    else {
      const steps = history.getState();
      this.#before = { pipeline, steps: { ...steps, pastStates: [...steps.pastStates] } };
      edit(change);
    }
    this.#latest = useDocument.getState().pipeline;
  }

  cancel(): void {
    this.cancelled = true;
    if (!this.#before || !this.isApplied) return;
    withoutUndo({ pipeline: this.#before.pipeline });
    history.setState(this.#before.steps);
  }
}

export function undo(): void {
  burst = undefined;
  history.getState().undo();
}

export function redo(): void {
  burst = undefined;
  history.getState().redo();
}

/** The pipeline, and each that Undo or Redo can bring back. */
export function everyVersion(): Pipeline[] {
  const { pastStates, futureStates } = history.getState();
  return [useDocument.getState(), ...pastStates, ...futureStates].map(({ pipeline }) => pipeline!);
}

/** Replaces the document and forgets its history. Only the gate may call this. */
export function setDocument({ pipeline, path, unsaved, revision }: OpenDocument): void {
  burst = undefined;
  history.getState().clear();
  withoutUndo({
    pipeline,
    path,
    revision,
    saved: unsaved ? undefined : pipeline,
    keptIn: undefined,
    opening: useDocument.getState().opening + 1,
  });
}

/**
 * The file `path` holds `saved`; the user may have edited on meanwhile. If the document has come to
 * another folder, `moved` renames its event files, in every version that Undo can reach.
 */
export function markSaved(
  saved: Pipeline,
  { path, revision }: OpenDocument,
  moved: Change = (same) => same,
): void {
  const move = memo(moved);
  const moveAll = (steps: { pipeline?: Pipeline }[]): typeof steps =>
    steps.map(({ pipeline }) => ({ pipeline: move(pipeline!) }));
  burst = undefined;
  history.setState(({ pastStates, futureStates }) => ({
    pastStates: moveAll(pastStates),
    futureStates: moveAll(futureStates),
  }));
  const pipeline = move(useDocument.getState().pipeline);
  withoutUndo({ pipeline, path, revision, saved: move(saved), keptIn: undefined });
}

/** `saved` is safe in a place that is no file. */
export function markKept(saved: Pipeline, keptIn: string): void {
  withoutUndo({ saved, keptIn });
}

/** The file no longer holds the pipeline, so the document is its last copy. */
export function markUnsaved(): void {
  withoutUndo({ saved: undefined });
}

export function isUnsaved({ pipeline, saved, opening }: DocumentState): boolean {
  return opening > 0 && pipeline !== saved;
}

export function currentDocument(): OpenDocument {
  const state = useDocument.getState();
  return { pipeline: state.pipeline, path: state.path, revision: state.revision, unsaved: isUnsaved(state) };
}
