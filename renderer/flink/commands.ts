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
import { showSqlExport } from './SqlDialog';
import { showVerification } from './VerifyDialog';

async function exportProject(): Promise<void> {
  const { pipeline } = useDocument.getState();
  const project = await withProgress('Exporting a Flink job', 'flinkProject', pipeline);
  if (!succeeded(project)) return;
  const folder = await chooseProjectFolder(`${fileStem(documentName(useDocument.getState()))}-flink`);
  if (folder === undefined) return;
  const written = await host.writeFolder(folder, project.value.files);
  if (!succeeded(written)) return;
  const kept = written.value ? [written.value] : [];
  await ask(
    'Exported a Flink job',
    [`The Maven project is in ${folder}. Run "mvn test" there.`, ...kept, ...project.value.notes],
    [],
    'Close',
  );
}

const OF_A_DRAWN_JOB: Pick<Command, 'enabled' | 'whyNot'> = {
  enabled: () => hasFreshRun() && !hasScript(),
  whyNot: () => (hasScript() ? 'This job is SQL already' : undefined),
};

export const commands: Command[] = [
  {
    id: 'export-sql',
    title: 'Flink SQL…',
    group: 'Export',
    ...OF_A_DRAWN_JOB,
    run: () => showSqlExport(exportProject),
  },
  { id: 'export-flink', title: 'Flink job…', group: 'Export', ...OF_A_DRAWN_JOB, run: exportProject },
  {
    id: 'verify',
    title: 'Verify on real Flink…',
    group: 'Export',
    enabled: hasFreshRun,
    run: showVerification,
  },
];
