import { Database } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/base/words';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { captureEvents } from '../import/importing';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { useRun } from '../state/run';
import { cancelUpload, readingInWords, useUploadFor, useUploads } from '../state/uploads';
import { select } from '../state/view';
import { Button } from '../ui/Button';
import { isMadeUp, needsFile, rowsInWords } from './table-words';
import { chooseTableFile, tablesOf } from './tables';

/** The tables that the script reads. Each row takes a dropped file. */
export function TableList(): ReactNode {
  const tables = tablesOf(useDocument((state) => state.pipeline));
  const awaited = useUploads((state) => state.awaited);
  if (tables.length === 0) return null;
  return (
    <section className="sql-tables" aria-label="Tables">
      <div className="section-head">
        <h2>Tables</h2>
        {tables.some((table) => needsFile(table) && !awaited.has(table.id)) && (
          <span className="faint small">Drop a dump on {tables.length > 1 ? 'each' : 'it'}</span>
        )}
        <Button onClick={() => void captureEvents(tables.length === 1 ? tables[0]!.id : undefined)}>
          From Kafka…
        </Button>
      </div>
      <ul>
        {tables.map((table) => (
          <li key={table.id} data-source={table.id}>
            <Button look="quiet" icon={Database} title="Select its source" onClick={() => select([table.id])}>
              <span className="truncate">{nameOf(table)}</span>
            </Button>
            <TableRows table={table} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Where a table's rows come from, and the button that changes that. */
export function TableRows({ table }: { table: PipelineNode }): ReactNode {
  const inFile = useChecked((checked) => checked.previews.get(table.id)?.rows);
  // Only a run knows which messages are the table's, and so counts as its card does.
  const read = useRun(({ shown }) =>
    shown?.pipeline.nodes.some(({ id, file }) => id === table.id && file === table.file)
      ? shown.overview.sources.find(({ id }) => id === table.id)?.rows
      : undefined,
  );
  const upload = useUploadFor(table.id);
  if (upload)
    return (
      <>
        <span className="sql-rows" title={upload.name}>
          <span className="truncate">{readingInWords(upload)}</span>
        </span>
        <Button aria-label={`Cancel reading ${upload.name}`} onClick={() => cancelUpload(upload)}>
          Cancel
        </Button>
      </>
    );
  const rows = read ?? inFile;
  const file = typeof table.file === 'string' ? table.file : undefined;
  return (
    <>
      <span className="sql-rows" data-made-up={isMadeUp(table)} title={file}>
        <span className="truncate">{rowsInWords(table)}</span>
        {file !== undefined && rows !== undefined && <span className="faint">· {count(rows, 'row')}</span>}
      </span>
      <Button aria-label={`Choose a file for ${nameOf(table)}`} onClick={() => void chooseTableFile(table)}>
        Choose…
      </Button>
    </>
  );
}
