import { temporal } from 'zundo';
import { create } from 'zustand';
import { memo } from '../../shared/base/memo';
import { emptyPipeline, type Pipeline } from '../../shared/schema/pipeline';
import type { OpenDocument } from '../../shared/protocol/host';
import { heldInScript } from '../../shared/sql';
import { cancelUpload, useUploads } from './uploads';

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

/** The open pipeline, with its history. What is selected or shown is in `view.ts`. */
export const useDocument = create<DocumentState>()(
  temporal((): DocumentState => ({ pipeline: emptyPipeline(), opening: 0 }), {
    partialize: ({ pipeline }) => ({ pipeline }),
    equality: (a, b) => a.pipeline === b.pipeline,
    limit: UNDO_STEPS,
  }),
);

const history = useDocument.temporal;
let currentStep: object | undefined;
/** The step that made the pipeline as it is, while more may be added to it. */
let lastStep: object | undefined;

function withoutUndo(change: Partial<DocumentState>): void {
  history.getState().pause();
  useDocument.setState(change);
  history.getState().resume();
}

/** An edit that the document's script cannot hold. It is made only if the user gives up the script. */
export interface UnheldEdit {
  pipeline: Pipeline;
  /** Whether it is the text of a field, which may simply be wrong. */
  typed: boolean;
}

export const useUnheld = create<{ unheld?: UnheldEdit }>(() => ({}));
useDocument.subscribe((now, before) => {
  if (now.pipeline !== before.pipeline) useUnheld.setState({ unheld: undefined });
});

let typing: { finished: boolean; held: boolean } | undefined;

/**
 * For the edits of a text field. Until it is `finished`, one that the script cannot hold is
 * left out with no question. Gives whether all were held.
 */
export function asTyped(finished: boolean, act: () => void): boolean {
  const own = (typing = { finished, held: true });
  try {
    act();
  } finally {
    typing = undefined;
  }
  return own.held;
}

/**
 * Changes the pipeline, and its script to say the same. An edit that replaces more than what the user
 * is editing goes through the gate.
 */
export function edit(change: Change): void {
  const before = useDocument.getState().pipeline;
  const after = change(before);
  if (after === before) return;
  // An edit that changes the script itself brings the plan with it.
  const pipeline =
    before.script !== undefined && after.script === before.script ? heldInScript(before, after) : after;
  if (!pipeline) {
    if (typing) typing.held = false;
    if (!typing || typing.finished) useUnheld.setState({ unheld: { pipeline: after, typed: !!typing } });
    return;
  }
  const continues = currentStep !== undefined && currentStep === lastStep;
  lastStep = currentStep;
  if (continues) withoutUndo({ pipeline });
  else useDocument.setState({ pipeline });
}

/** Edits in a row that are made with the same `step`, such as the keystrokes in one field, undo as one. */
export function asOneStep(step: object, act: () => void): void {
  currentStep = step;
  try {
    act();
  } finally {
    currentStep = undefined;
  }
}

export type History = Pick<ReturnType<typeof history.getState>, 'pastStates' | 'futureStates'>;

/** What Undo and Redo can reach now, to be put back by `setHistory`. */
export function getHistory(): History {
  const { pastStates, futureStates } = history.getState();
  return { pastStates: [...pastStates], futureStates: [...futureStates] };
}

export function setHistory(steps: History): void {
  lastStep = undefined;
  history.setState(steps);
}

/** The edits of one drag: a single undo step however long it takes, and none once it is cancelled. */
export class Drag {
  #before: { pipeline: Pipeline; steps: History } | undefined;
  #latest: Pipeline | undefined;
  cancelled = false;

  /** Whether the document is as this drag left it. */
  get isApplied(): boolean {
    return this.#latest === useDocument.getState().pipeline;
  }

  edit(change: Change): void {
    if (this.cancelled) return;
    if (!this.isApplied) this.#before = { pipeline: useDocument.getState().pipeline, steps: getHistory() };
    asOneStep(this, () => edit(change));
    this.#latest = useDocument.getState().pipeline;
  }

  cancel(): void {
    this.cancelled = true;
    if (!this.#before || !this.isApplied) return;
    withoutUndo({ pipeline: this.#before.pipeline });
    setHistory(this.#before.steps);
  }
}

/** An edit that waits for an answer is the latest, and so is a drop that is still arriving with no edit since. */
export function undo(): void {
  if (useUnheld.getState().unheld) return useUnheld.setState({ unheld: undefined });
  const upload = useUploads.getState().uploads.at(-1);
  if (upload && history.getState().pastStates.length <= upload.steps) return cancelUpload(upload);
  lastStep = undefined;
  history.getState().undo();
}

export function redo(): void {
  lastStep = undefined;
  history.getState().redo();
}

/** The pipeline, and each that Undo or Redo can bring back. */
export function everyVersion(): Pipeline[] {
  const { pastStates, futureStates } = history.getState();
  return [useDocument.getState(), ...pastStates, ...futureStates].map(({ pipeline }) => pipeline!);
}

/** Replaces the document and forgets its history. Only the gate may call this. */
export function setDocument({ pipeline, path, unsaved, revision }: OpenDocument): void {
  setHistory({ pastStates: [], futureStates: [] });
  withoutUndo({
    pipeline,
    path,
    revision,
    saved: unsaved ? undefined : pipeline,
    keptIn: undefined,
    opening: useDocument.getState().opening + 1,
  });
  for (const upload of useUploads.getState().uploads) cancelUpload(upload);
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
  const { pastStates, futureStates } = getHistory();
  setHistory({ pastStates: moveAll(pastStates), futureStates: moveAll(futureStates) });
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

/** Whether nothing has been begun: no node, and no script. */
export function isBlank({ pipeline, opening }: DocumentState): boolean {
  return opening > 0 && pipeline.nodes.length === 0 && pipeline.script === undefined;
}

export function isUnsaved({ pipeline, saved, opening }: DocumentState): boolean {
  return opening > 0 && pipeline !== saved;
}

export function currentDocument(): OpenDocument {
  const state = useDocument.getState();
  return { pipeline: state.pipeline, path: state.path, revision: state.revision, unsaved: isUnsaved(state) };
}
