// Both give the user's own text back with its secrets, since it must run on their cluster.

import { documentName } from '../../shared/graph/document-name';
import { hasSecrets, lacksSecrets } from '../../shared/sql';
import { ask } from '../files/ask';
import { fileStem } from '../files/paths';
import { saveAs } from '../files/save-as';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { tell } from '../ui/Toasts';

const script = (): string => useDocument.getState().pipeline.script!;

const STARS =
  'It has stars where its secrets were, since a pipeline file keeps none. Put them back before it runs.';

export async function copySql(): Promise<void> {
  await host.copyText(script());
  if (lacksSecrets(script())) tell(`Copied the SQL. ${STARS}`);
  else tell(hasSecrets(script()) ? 'Copied the SQL, with any secrets in it.' : 'Copied the SQL.');
}

export async function saveSql(): Promise<void> {
  if (lacksSecrets(script()) && !(await ask('This SQL lacks its secrets', STARS, ['Save it so']))) return;
  const name = `${fileStem(documentName(useDocument.getState()))}.sql`;
  await saveAs({ title: 'Save the SQL', name, extensions: ['sql'] }, script());
}
