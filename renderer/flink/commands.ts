import { documentName } from '../../shared/graph/document-name';
import { ask } from '../files/ask';
import { fileStem } from '../files/paths';
import { succeeded } from '../files/save-as';
import { hasScript } from '../sql/panel';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { hasFreshRun } from '../state/run';
import type { Command } from '../ui/command';
import { withProgress } from '../ui/with-progress';
import { chooseProjectFolder } from './project-folder';
import { showVerification } from './VerifyDialog';

async function exportProject(): Promise<void> {
  const { pipeline } = useDocument.getState();
  const project = await withProgress('Exporting a Flink job', 'flinkProject', pipeline);
  if (!succeeded(project)) return;
  const folder = await chooseProjectFolder(`${fileStem(documentName(useDocument.getState()))}-flink`);
  if (folder === undefined || !succeeded(await host.writeFolder(folder, project.value.files))) return;
  await ask(
    'Exported a Flink job',
    [`The Maven project is in ${folder}. Run "mvn test" there.`, ...project.value.notes].join(' '),
    [],
    'Close',
  );
}

const NEEDS_JAVA: Pick<Command, 'enabled' | 'whyNot'> = {
  enabled: () => hasFreshRun() && !hasScript(),
  whyNot: () => (hasScript() ? 'Run the SQL itself on Flink' : undefined),
};

export const commands: Command[] = [
  { id: 'export-flink', title: 'Flink job…', group: 'Export', ...NEEDS_JAVA, run: exportProject },
  {
    id: 'verify',
    title: 'Verify on real Flink…',
    group: 'Export',
    enabled: hasFreshRun,
    run: showVerification,
  },
];
