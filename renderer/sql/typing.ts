import { withScript } from '../../shared/sql';
import { refit } from '../canvas/camera';
import { asOneStep, edit, useDocument } from '../state/document';
import { planLaidOut } from './layout';

/** Makes `script` the document's, and its plan the graph. Edits with the same `step` undo as one. */
export function typeScript(script: string, step: object): void {
  const before = useDocument.getState().pipeline;
  const after = planLaidOut(before, withScript(before, script));
  asOneStep(step, () => edit(() => after));
  if (after.nodes !== before.nodes && after.nodes.every(({ position }) => !position)) refit();
}
