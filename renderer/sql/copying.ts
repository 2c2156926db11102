// Both give the user's own text back with its secrets, since it must run on their cluster.

import { documentName } from '../../shared/graph/document-name';
import { hasSecrets } from '../../shared/sql';
import { fileStem } from '../files/paths';
import { saveAs } from '../files/save-as';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { tell } from '../ui/Toasts';

const script = (): string => useDocument.getState().pipeline.script!;

export async function copySql(): Promise<void> {
  await host.copyText(script());
  tell(hasSecrets(script()) ? 'Copied the SQL, with the secrets in it.' : 'Copied the SQL.');
}

export async function saveSql(): Promise<void> {
  const name = `${fileStem(documentName(useDocument.getState()))}.sql`;
  await saveAs({ title: 'Save the SQL', name, extensions: ['sql'] }, script());
}
