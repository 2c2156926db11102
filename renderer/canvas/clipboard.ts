import { BadInput } from '../../shared/base/problem';
import { parsePipeline } from '../../shared/graph/file';
import { FORMAT_VERSION, type Pipeline } from '../../shared/schema/pipeline';
import { filesOf } from '../../shared/graph/source-files';
import { relocation } from '../files/relocation';
import { pasteScript } from '../sql/replacing';
import { isScript } from '../sql/script-text';
import { useDocument } from '../state/document';
import { isDialogOpen } from '../ui/Dialog';
import { tell } from '../ui/Toasts';
import { deleteSelection, paste, selectedFragment } from './actions';

/** Text fields and selected text keep their own copy and paste. */
function isForCanvas(): boolean {
  return !isDialogOpen() && !document.activeElement?.matches(':read-write');
}

/** Nodes travel as a small pipeline file, so they can go to another window or into an editor. */
function copy(event: ClipboardEvent): void {
  const fragment = selectedFragment();
  if (!isForCanvas() || fragment.nodes.length === 0 || getSelection()?.toString()) return;
  event.preventDefault();
  // Its event files may be named relative to this pipeline's own.
  const origin = filesOf(fragment).length > 0 && { copiedFrom: useDocument.getState().path ?? null };
  event.clipboardData?.setData(
    'text/plain',
    JSON.stringify({ version: FORMAT_VERSION, ...origin, ...fragment }, null, 2),
  );
  if (event.type === 'cut') deleteSelection();
}

async function pasteHere(pasted: Pipeline): Promise<void> {
  const { path } = useDocument.getState();
  const { copiedFrom = path } = pasted;
  const moved = await relocation([pasted], typeof copiedFrom === 'string' ? copiedFrom : undefined, path);
  paste(moved(pasted));
}

function take(event: ClipboardEvent): void {
  if (!isForCanvas()) return;
  const text = event.clipboardData?.getData('text/plain') ?? '';
  if (isScript(text)) {
    // Or it would also land in the editor that is about to open.
    event.preventDefault();
    return pasteScript(text);
  }
  try {
    const pasted = parsePipeline(text);
    if (pasted.nodes.length > 0) void pasteHere(pasted);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    tell('The clipboard holds no nodes and no SQL script. Copy some first.');
  }
}

export function listenToClipboard(): void {
  document.addEventListener('copy', copy);
  document.addEventListener('cut', copy);
  document.addEventListener('paste', take);
}
