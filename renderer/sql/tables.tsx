import { nameOf, type Pipeline, type PipelineNode } from '../../shared/schema/pipeline';
import { withTableFile } from '../../shared/sql';
import { chooseEventFile } from '../files/choose-events';
import { forgetRefusals } from '../files/dropped';
import { overwrite } from '../files/gate';
import { fileName } from '../files/paths';
import { useDocument } from '../state/document';
import { pictureWhile } from '../state/first-picture';
import { host, type Arriving } from '../state/host';
import { settled } from '../state/run';
import { claimTable, nextTurn, type Upload } from '../state/uploads';
import { showTab } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { tell } from '../ui/Toasts';
import { rowsInWords, tableNamedBy } from './table-words';

/** The tables that a script reads, as of its last plan. One that is read with different hints has several sources. */
export function tablesOf({ nodes }: Pipeline): PipelineNode[] {
  return nodes.filter(
    (node) => node.type === 'source' && node === nodes.find(({ table }) => table === node.table),
  );
}

function askForTable(file: string, tables: readonly PipelineNode[]): Promise<string | undefined> {
  return openDialog<string>((close) => (
    <Dialog
      title={`Which table is ${fileName(file)}?`}
      footer={<Button onClick={() => close()}>Cancel</Button>}
    >
      <div className="stack">
        {tables.map((table) => (
          <Button key={table.id} className="sql-table-choice" onClick={() => close(table.id)}>
            <span className="truncate">{nameOf(table)}</span>
            <span className="faint truncate">{rowsInWords(table)}</span>
          </Button>
        ))}
      </div>
    </Dialog>
  ));
}

/** Gives a file to a table of the script: `into`, else the only one, the one that it is named after, or the user's choice. */
export async function feedTable(given: string | Arriving, into?: string, upload?: Upload): Promise<void> {
  const [turn, signal] = [upload?.turn ?? nextTurn(), upload?.controller.signal];
  const first = typeof given === 'string' ? given : given.head;
  const { pipeline, path, opening } = useDocument.getState();
  const tables = tablesOf(pipeline);
  if (tables.length === 0) return void tell('The script reads no table yet, so this file has none to go to.');
  const meant = tables.length === 1 ? tables[0] : tableNamedBy(fileName(first), tables);
  const id = into ?? meant?.id ?? (await askForTable(first, tables));
  if (id === undefined || signal?.aborted) return;
  if (!claimTable(id, turn, typeof given === 'string' ? undefined : upload)) return;
  const file =
    typeof given === 'string'
      ? given
      : await pictureWhile(given, withTableFile(pipeline, id, first), path, signal);
  if (file === undefined) return;
  const [named] = path === undefined ? [file] : await host.relocate([file], undefined, path);
  const table = useDocument.getState().pipeline.nodes.find((each) => each.id === id);
  if (!table || signal?.aborted || useDocument.getState().opening !== opening) return;
  overwrite(`${nameOf(table)} now reads ${fileName(file)}.`, (now) => withTableFile(now, table.id, named!));
  if (table.file === undefined) void settled().then(() => showTab('findings'));
}

export async function chooseTableFile(table: PipelineNode): Promise<void> {
  const file = await chooseEventFile(`Choose a file for ${nameOf(table)}`);
  if (file === undefined) return;
  forgetRefusals();
  await feedTable(file, table.id);
}
