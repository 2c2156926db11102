import { withSettings } from '../../shared/model/edits';
import { nameOf } from '../../shared/model/pipeline';
import { chooseFile } from '../files/choose-file';
import { replaceDocument } from '../files/documents';
import { isPipelineFile, openDropped } from '../files/dropped';
import { folderOf } from '../files/paths';
import { succeeded } from '../files/save-as';
import { edit, useDocument } from '../state/document';
import { pathOfDropped } from '../state/host';
import { settled } from '../state/run';
import { useView } from '../state/view';
import { openDialog } from '../ui/Dialog';
import { ImportDialog, type Imported } from './ImportDialog';

/** All that says where a source's rows are and how to read them. */
const READING = [
  'events',
  'generate',
  'file',
  'eventTime',
  'arrivalTime',
  'partition',
  'partitions',
  'timeFormat',
  'timeZone',
  'decimalMark',
  'skipUnreadable',
];

/** Previews an event file, then builds a pipeline on it or feeds it to a source: `into`, or else the first. */
export async function importEvents(file: string, into?: string): Promise<void> {
  const { pipeline, path } = useDocument.getState();
  const source = pipeline.nodes.find(({ id, type }) => type === 'source' && id === (into ?? id));
  const imported = await openDialog<Imported>((close) => (
    <ImportDialog file={file} into={source && nameOf(source)} feeding={into !== undefined} close={close} />
  ));
  if (!imported) return;
  if (imported.fresh) {
    if (!(await replaceDocument({ pipeline: imported.preview.pipeline!, unsaved: true }))) return;
    await settled();
    return useView.setState({ tab: 'findings' });
  }
  const folder = folderOf(path ?? '');
  const settings: Record<string, unknown> = {
    ...imported.preview.source,
    file: folder && file.startsWith(folder) ? file.slice(folder.length) : file,
  };
  edit((now) =>
    withSettings(now, source!.id, Object.fromEntries(READING.map((name) => [name, settings[name]]))),
  );
}

export async function chooseEvents(into?: string): Promise<void> {
  const file = await chooseFile({ mode: 'open', title: 'Choose an event file', extensions: [] });
  if (file !== undefined) await importEvents(file, into);
}

async function takeDropped(file: File, onto: EventTarget | null): Promise<void> {
  if (isPipelineFile(file)) return void openDropped(file);
  const id = onto instanceof Element ? onto.closest('.react-flow__node')?.getAttribute('data-id') : undefined;
  const source = useDocument
    .getState()
    .pipeline.nodes.find((node) => node.id === id && node.type === 'source');
  const path = await pathOfDropped(file);
  if (succeeded(path)) await importEvents(path.value, source?.id);
}

/** A file may be dropped anywhere on the window. */
export function acceptDrops(): void {
  const show = (over: boolean): boolean => document.body.classList.toggle('import-dropping', over);
  addEventListener('dragover', (event) => {
    if (show(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? show(false));
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    show(false);
    if (!file) return;
    event.preventDefault();
    void takeDropped(file, event.target);
  });
}
