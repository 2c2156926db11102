import { withScript } from '../../shared/sql';
import { refit } from '../canvas/camera';
import { asOneStep, edit, useDocument, type Change } from '../state/document';
import { planLaidOut } from './layout';

/** Makes `script` the document's, and its plan the graph, in an edit that `apply` makes. */
export function replan(script: string, apply: (change: Change) => void): void {
  const before = useDocument.getState().pipeline;
  const after = planLaidOut(before, withScript(before, script));
  apply(() => after);
  if (after.nodes !== before.nodes && after.nodes.every(({ position }) => !position)) refit();
}

/** Edits with the same `step` undo as one. */
export function typeScript(script: string, step: object): void {
  replan(script, (change) => asOneStep(step, () => edit(change)));
}
