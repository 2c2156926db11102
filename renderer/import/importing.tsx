import { list } from '../../shared/base/words';
import { keyOf, readingPartOf, withKey, withInput } from '../../shared/graph/feeding';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { paste } from '../canvas/actions';
import { makeRoom } from '../canvas/camera';
import { laidOutLike } from '../canvas/layout';
import { chooseEventFile } from '../files/choose-events';
import { forgetRefusals, isPipelineFile, openDropped, wasTaken } from '../files/dropped';
import { offerUndo, overwrite, replaceDocument } from '../files/gate';
import { fileName } from '../files/paths';
import { captureFromKafka } from '../kafka/KafkaDialog';
import { textOf } from '../settings/scope';
import { openDroppedScript } from '../sql/opening';
import { hasScript } from '../sql/panel';
import { isScriptFile } from '../sql/script-text';
import { feedTable } from '../sql/tables';
import { getHistory, useDocument } from '../state/document';
import { headOfDropped, host, pathOfDropped, type Arriving } from '../state/host';
import { settled } from '../state/run';
import { beginUpload, cancelUpload, endUpload, nextTurn, NOT_NEEDED, type Upload } from '../state/uploads';
import { select, useView } from '../state/view';
import { openDialog } from '../ui/Dialog';
import { ImportDialog, type Imported } from './ImportDialog';

/** A file as the open document names it. */
async function namedInDocument(file: string): Promise<string> {
  const { path } = useDocument.getState();
  return path === undefined ? file : (await host.relocate([file], undefined, path))[0]!;
}

/** Adds a source below the graph, ready for a join: with its watermark, and keyed. */
async function addSource({ file, preview, keyChosen }: Imported): Promise<void> {
  // The guessed key is one to group by. A table is joined by its own.
  const key = keyChosen ? preview.key : (preview.source.primaryKey ?? preview.key);
  paste(readingPartOf(preview.pipeline!, await namedInDocument(file), key));
  makeRoom();
  // What is added next from the palette is wired after it.
  const added = useView.getState().nodes;
  select(added.slice(-1));
  const keyed = key === undefined ? '' : `, keyed by ${list([key].flat().map(textOf))}`;
  offerUndo(`Added ${fileName(file)} as the source ${added[0]}${keyed}.`);
}

/** Feeds a source, and keys its rows as the dialog said. */
async function feed(id: string, { file, preview, keyChosen, kept }: Imported): Promise<void> {
  const named = await namedInDocument(file);
  const { pipeline } = useDocument.getState();
  const { key } = preview;
  const before = keyOf(pipeline, id);
  // A key that is none of the file's fields, or that has none to take its place, goes only when told to.
  const rekeys = !kept?.keepsKey && key !== before && (key !== undefined || keyChosen);
  const source = nameOf(pipeline.nodes.find((node) => node.id === id)!);
  const keyed = rekeys ? (key === undefined ? ', with no key' : `, keyed by ${key}`) : '';
  overwrite(`${source} now reads ${fileName(file)}${keyed}.`, (now) => {
    const fed = withInput(now, id, { ...preview.source, ...kept?.settings, file: named });
    return rekeys ? laidOutLike(now, withKey(fed, id, key)) : fed;
  });
}

/** Previews an event file, then builds a pipeline on it, adds it as a source or feeds it to one: `into`, else one that reads such a file, is selected, or is the first. */
export async function importEvents(file: string | Arriving, into?: string, upload?: Upload): Promise<void> {
  if (!upload) forgetRefusals();
  const name = fileName(typeof file === 'string' ? file : file.head);
  const sources = useDocument.getState().pipeline.nodes.filter(({ type }) => type === 'source');
  const namesake = sources.find((node) => fileName(textOf(node.file)) === name);
  const meant = into === undefined ? namesake : sources.find(({ id }) => id === into);
  const source = meant ?? sources.find(({ id }) => useView.getState().nodes.includes(id)) ?? sources[0];
  // A table says itself how its rows are read, so there is nothing to guess, even once its script is gone.
  if (hasScript() || meant?.columns !== undefined)
    return feedTable(file, hasScript() ? into : meant!.id, upload);
  if (upload) endUpload(upload);
  return showImport(file, source, meant);
}

/** `source` is offered its rows, and `meant` is that source if the file is known to be for it. */
async function showImport(
  file: string | Arriving,
  source?: PipelineNode,
  meant?: PipelineNode,
): Promise<void> {
  const { pipeline, opening } = useDocument.getState();
  const before = meant && { source: meant, key: keyOf(pipeline, meant.id) };
  let asking = false;
  const imported = await openDialog<Imported>((close) => {
    // The dialog stays under the gate's question, so that Cancel there comes back to its choices.
    async function answer(given?: Imported): Promise<void> {
      if (!given || (given.use !== 'build' && useDocument.getState().opening === opening))
        return close(given);
      if (asking) return;
      asking = true;
      const next = { pipeline: given.preview.pipeline!, unsaved: true };
      if (await replaceDocument(next).finally(() => (asking = false))) close({ ...given, use: 'build' });
    }
    async function fromKafka(): Promise<void> {
      const dump = await captureFromKafka();
      if (dump === undefined) return;
      close();
      await showImport(dump, source, meant);
    }
    return (
      <ImportDialog
        file={file}
        into={source && { source, key: keyOf(pipeline, source.id) }}
        canAdd={!hasScript() && pipeline.nodes.length > 0}
        before={before}
        fromKafka={() => void fromKafka()}
        close={(given) => void answer(given)}
      />
    );
  });
  if (!imported) return;
  if (imported.use === 'feed') return feed(source!.id, imported);
  if (imported.use === 'add') return addSource(imported);
  await settled();
  useView.setState({ tab: 'findings' });
}

const chooseOrCapture = (): Promise<string | undefined> =>
  chooseEventFile('Choose an event file', { title: 'From Kafka…', make: captureFromKafka });

export async function chooseEvents(into?: string): Promise<void> {
  const file = await chooseOrCapture();
  if (file !== undefined) await importEvents(file, into);
}

/** Saves a topic as a dump, which then goes the way of any event file. */
export async function captureEvents(into?: string): Promise<void> {
  const topics = useDocument.getState().pipeline.nodes.find(({ id }) => id === into)?.topics;
  const file = await captureFromKafka(textOf([topics].flat()[0]));
  if (file !== undefined) await importEvents(file, into);
}

/** From the start page, where the file is not meant for the script that happens to be open. */
async function startFrom(file: string | undefined): Promise<void> {
  if (file !== undefined) await (hasScript() ? showImport(file) : importEvents(file));
}

export const startFromEvents = async (): Promise<void> => startFrom(await chooseOrCapture());
export const startFromKafka = async (): Promise<void> => startFrom(await captureFromKafka());

/** A script may come with a file for each of its tables. Otherwise only the first file counts. */
async function takeDropped(files: readonly File[], onto: EventTarget | null): Promise<void> {
  forgetRefusals();
  if (isPipelineFile(files[0]!)) return void openDropped(files[0]!);
  const script = files.find(isScriptFile);
  if (script && !(await openDroppedScript(script))) return;
  const events = files.filter((file) => !isScriptFile(file)).slice(0, hasScript() ? undefined : 1);
  const isAimed = onto instanceof Element && (files.length === 1 || !hasScript());
  const source = isAimed ? onto.closest<HTMLElement>('[data-source]')?.dataset.source : undefined;
  const turn = nextTurn();
  for (const file of events) {
    const upload = beginUpload(file.name, turn, getHistory().pastStates.length);
    // An import may have been closed while its file was still arriving.
    await handOver(file, upload, source).finally(() => cancelUpload(upload, NOT_NEEDED));
    if (upload.controller.signal.reason !== NOT_NEEDED) return;
  }
}

async function handOver(file: File, upload: Upload, into: string | undefined): Promise<void> {
  const { signal } = upload.controller;
  const head = await headOfDropped(file, signal);
  let kept: Promise<string | undefined> | undefined;
  const whole = (): Promise<string | undefined> =>
    (kept ??= pathOfDropped(file, signal).then((path) => (wasTaken(path) ? path.value : undefined)));
  const given = head === undefined ? await whole() : { head, whole };
  if (given !== undefined && !signal.aborted) await importEvents(given, into, upload);
}

/** A file may be dropped anywhere on the window. */
export function acceptDrops(): void {
  const show = (over: boolean): boolean => document.body.classList.toggle('import-dropping', over);
  addEventListener('dragover', (event) => {
    if (show(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? show(false));
  addEventListener('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    show(false);
    if (files.length === 0) return;
    event.preventDefault();
    void takeDropped(files, event.target);
  });
}
