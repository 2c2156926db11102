import { emptyPipeline } from '../../shared/schema/pipeline';
import { withScript } from '../../shared/sql';
import { chooseFile, isDesktop } from '../files/choose-file';
import { openDropped } from '../files/dropped';
import { replaceDocument } from '../files/gate';
import { openPath } from '../files/opening';
import { tellProblem } from '../ui/Toasts';
import { goToSql, showSql } from './panel';
import { asEdited } from './script-text';

/** Text that is nowhere else, as from the clipboard, is `unsaved`. */
export async function openScript(script: string, name = 'SQL job', unsaved = true): Promise<boolean> {
  const pipeline = withScript({ ...emptyPipeline(), name }, asEdited(script));
  const opened = await replaceDocument({ pipeline, unsaved });
  if (opened) showSql();
  return opened;
}

export async function newScript(): Promise<void> {
  if (await openScript('', undefined, false)) goToSql();
}

export async function chooseScript(): Promise<void> {
  const path = await chooseFile({ mode: 'open', title: 'Open a SQL script', extensions: ['sql'] });
  if (path !== undefined && (await openPath(path))) showSql();
}

export async function openDroppedScript(file: File): Promise<boolean> {
  if (isDesktop()) return openDropped(file);
  // Read here, since the host would keep a copy of an upload, secrets and all.
  const script = await file.text().catch(() => undefined);
  if (script === undefined) tellProblem({ file: file.name, message: 'It could not be read.' });
  return script !== undefined && openScript(script, file.name.replace(/\.sql$/i, ''), false);
}
