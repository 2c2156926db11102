import { Copy } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import type { Problem } from '../../shared/base/problem';
import { documentName } from '../../shared/graph/document-name';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Pipeline } from '../../shared/schema/pipeline';
import { replaceDocument } from '../files/gate';
import { fileStem } from '../files/paths';
import { relocation } from '../files/relocation';
import { saveAs } from '../files/save-as';
import { showSql } from '../sql/panel';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { useJob } from '../state/query';
import { select, showTab } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { ProgressBar } from '../ui/ProgressBar';
import { Segments } from '../ui/Select';
import { tell } from '../ui/Toasts';
import './flink.css';

const Listing = lazy(() => import('../sql/editor/Listing'));

const CONNECTORS = { kafka: 'Kafka', filesystem: 'Files' };

/** `exportJava` is offered for what only the Java export has. */
export async function showSqlExport(exportJava: () => Promise<void>): Promise<void> {
  const wantsJava = await openDialog<boolean>((close) => <SqlDialog close={close} />);
  if (wantsJava) await exportJava();
}

/** It is a new document, so that the drawing stays in its file. */
async function openAsJob(scripted: Pipeline): Promise<void> {
  const moved = await relocation([scripted], useDocument.getState().path, undefined);
  if (await replaceDocument({ pipeline: moved(scripted), unsaved: true })) showSql();
}

function Refusal({ problem, close }: { problem: Problem; close: (wantsJava?: boolean) => void }): ReactNode {
  const { node, exportsAs } = problem;
  const showNode = (): void => {
    close();
    select([node!]);
    showTab('settings');
  };
  const footer = (
    <>
      {node !== undefined && <Button onClick={showNode}>Show the node</Button>}
      <Button look="primary" onClick={() => close(exportsAs === 'java')}>
        {exportsAs === 'java' ? 'Export as Java…' : 'Close'}
      </Button>
    </>
  );
  return (
    <Dialog title="This job does not export as SQL" width={560} footer={footer}>
      <p className="flink-refusal" role="alert">
        {problemInWords(problem, useDocument.getState().pipeline)}
      </p>
    </Dialog>
  );
}

function SqlDialog({ close }: { close: (wantsJava?: boolean) => void }): ReactNode {
  const [connector, setConnector] = useState<keyof typeof CONNECTORS>('kafka');
  const { start, progress, result, problem } = useJob('flinkSql');
  useEffect(() => start({ pipeline: useDocument.getState().pipeline, connector }), [start, connector]);
  if (problem) return <Refusal problem={problem} close={close} />;

  const name = `${fileStem(documentName(useDocument.getState()))}.sql`;
  const { script = '', notes = [], pipeline } = result ?? {};
  const footer = (
    <>
      <Button disabled={!result} onClick={() => (close(), void openAsJob(pipeline!))}>
        Open as a new job
      </Button>
      <Button
        disabled={!result}
        onClick={() => void saveAs({ title: 'Save the SQL', name, extensions: ['sql'] }, script)}
      >
        Save to a file…
      </Button>
      <Button
        look="primary"
        icon={Copy}
        disabled={!result}
        onClick={() => void host.copyText(script).then(() => tell('Copied the SQL.'))}
      >
        Copy
      </Button>
    </>
  );
  return (
    <Dialog title="Export as Flink SQL" width={1100} footer={footer}>
      <div className="flink-export">
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
        <pre className="sql-listing flink-script" role="region" aria-label="The script" tabIndex={0}>
          <Suspense fallback={script}>
            <Listing script={script} />
          </Suspense>
        </pre>
        <div className="stack flink-notes">
          <Segments
            label="Its tables are on"
            options={CONNECTORS}
            value={connector}
            onChoose={setConnector}
          />
          {progress && <ProgressBar progress={progress} onCancel={close} />}
          {result && (
            <>
              <p role="status">{result.verdict}</p>
              {notes.length > 0 && <h3>Before you submit it</h3>}
              <ul className="soft">
                {notes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
            </>
          )}
        </div>
      </div>
    </Dialog>
  );
}
