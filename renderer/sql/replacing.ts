import { overwrite } from '../files/gate';
import { useDocument } from '../state/document';
import { tell } from '../ui/Toasts';
import { openScript } from './opening';
import { showSql } from './panel';
import { asEdited } from './script-text';
import { replan } from './typing';

function replaceScript(script: string, words: string): void {
  replan(script, (change) => overwrite(words, change));
  showSql();
}

/** Onto a job that has a script, it is taken for a revision of that. */
export function pasteScript(text: string): void {
  const { script } = useDocument.getState().pipeline;
  if (script === undefined) void openScript(text);
  else if (asEdited(script) === asEdited(text)) tell('The job has this script already.');
  else replaceScript(asEdited(text), 'Replaced the script with the pasted one.');
}

export const hasFormerScript = (): boolean => useDocument.getState().pipeline.formerScript !== undefined;

export function restoreScript(): void {
  replaceScript(
    useDocument.getState().pipeline.formerScript!,
    'Restored the SQL, and its graph in place of yours.',
  );
}
