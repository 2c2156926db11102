import { temporal } from 'zundo';
import { create } from 'zustand';
import { emptyPipeline, type Pipeline } from '../../shared/model/pipeline';
import type { OpenDocument } from '../../shared/protocol/host';

interface DocumentState {
  pipeline: Pipeline;
  path?: string;
  /** The pipeline as it was opened or last saved; undefined for recovered work. */
  saved?: Pipeline;
  /** Goes up each time that another document is opened; 0 until the first is. */
  opening: number;
}

const UNDO_STEPS = 500;
/** Edits of one kind this close together, such as keystrokes or a drag, undo as one. */
const GESTURE_MS = 1000;

/** The open pipeline, with its history. What is selected or shown is in `view.ts`. */
export const useDocument = create<DocumentState>()(
  temporal((): DocumentState => ({ pipeline: emptyPipeline(), opening: 0 }), {
    partialize: ({ pipeline }) => ({ pipeline }),
    equality: (a, b) => a.pipeline === b.pipeline,
    limit: UNDO_STEPS,
  }),
);

let gesture: { name: string; at: number } | undefined;

function withoutUndo(change: Partial<DocumentState>): void {
  const history = useDocument.temporal.getState();
  history.pause();
  useDocument.setState(change);
  history.resume();
}

/** The one way to change the pipeline. Edits in quick succession with the same `gestureName` are one undo step. */
export function edit(change: (pipeline: Pipeline) => Pipeline, gestureName?: string): void {
  const pipeline = change(useDocument.getState().pipeline);
  if (pipeline === useDocument.getState().pipeline) return;
  const continues = gesture && gesture.name === gestureName && performance.now() - gesture.at < GESTURE_MS;
  gesture = gestureName === undefined ? undefined : { name: gestureName, at: performance.now() };
  if (continues) withoutUndo({ pipeline });
  else useDocument.setState({ pipeline });
}

export function undo(): void {
  gesture = undefined;
  useDocument.temporal.getState().undo();
}

export function redo(): void {
  gesture = undefined;
  useDocument.temporal.getState().redo();
}

/** Replaces the document and forgets its history. Ask about unsaved work first. */
export function setDocument({ pipeline, path, unsaved }: OpenDocument): void {
  gesture = undefined;
  withoutUndo({
    pipeline,
    path,
    saved: unsaved ? undefined : pipeline,
    opening: useDocument.getState().opening + 1,
  });
  useDocument.temporal.getState().clear();
}

/** `sent` was saved as `stored`, whose file paths may have been rewritten. The user may have edited on meanwhile. */
export function markSaved(sent: Pipeline, stored: OpenDocument): void {
  const { pipeline } = useDocument.getState();
  const files = (of: Pipeline): string => JSON.stringify(of.nodes.map((node) => node.file));
  const saved = files(sent) === files(stored.pipeline) ? sent : stored.pipeline;
  withoutUndo({ pipeline: pipeline === sent ? saved : pipeline, path: stored.path, saved });
}

export function isUnsaved({ pipeline, saved, opening }: DocumentState): boolean {
  return opening > 0 && pipeline !== saved;
}

export function currentDocument(): OpenDocument {
  const state = useDocument.getState();
  return { pipeline: state.pipeline, path: state.path, unsaved: isUnsaved(state) };
}
