import { emptyPipeline } from '../../shared/schema/pipeline';
import { host } from '../state/host';
import { chooseFile } from './choose-file';
import { replaceDocument } from './gate';
import { succeeded } from './save-as';

export function newDocument(): Promise<boolean> {
  return replaceDocument({ pipeline: emptyPipeline(), unsaved: false });
}

/** A file that will not open leaves the document as it is, and the user is told why. */
export function openPath(path: string): Promise<boolean> {
  return replaceDocument(async () => {
    const opened = await host.open(path);
    return succeeded(opened) ? opened.value : undefined;
  });
}

export async function chooseAndOpen(): Promise<void> {
  const path = await chooseFile({
    mode: 'open',
    title: 'Open a pipeline or a SQL script',
    extensions: ['json', 'sql'],
  });
  if (path !== undefined) await openPath(path);
}
