import { RadioTower, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { causeInWords } from '../../shared/graph/problem-words';
import { count } from '../../shared/base/words';
import { sourceSettings } from '../../shared/input/source-settings';
import type { PipelineNode } from '../../shared/schema/pipeline';
import { nodeType } from '../../shared/nodes/types';
import { isUpload } from '../../shared/protocol/host';
import { fileName } from '../files/paths';
import { captureEvents, chooseEvents } from '../import/importing';
import { isMadeUp } from '../sql/table-words';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';
import { Segments } from '../ui/Select';
import { Form } from './Form';
import { originOf, ORIGINS, switchOrigin } from './origins';
import { RowsDialog } from './RowsDialog';
import { textOf, type Scope } from './scope';

const { events: _events, file: _file, generate, ...readingSettings } = sourceSettings;

/** Where a source's rows come from, and how they are read. */
export function SourceForm({ node, scope }: { node: PipelineNode; scope: Scope }): ReactNode {
  const preview = useChecked((checked) => checked.previews.get(node.id));
  const origin = originOf(node);
  const own = scope.problems.filter(({ setting = [] }) => ['events', 'file'].includes(String(setting[0])));
  const { control } = generate.about;
  return (
    <>
      <Segments
        label="Rows come from"
        options={ORIGINS}
        value={origin}
        onChoose={(next) => next !== origin && switchOrigin(node, next)}
      />
      {origin === 'file' && (
        <div className="row">
          <span className="grow" title={textOf(node.file)}>
            {fileName(textOf(node.file)) || (isMadeUp(node) ? 'Made-up rows' : 'No file yet')}{' '}
            {preview && (
              <span className="faint wrapped-word">
                · {count(preview.rows, preview.changes ? 'message' : 'row')}
              </span>
            )}
          </span>
          <Button onClick={() => void chooseEvents(node.id)}>Choose…</Button>
        </div>
      )}
      {origin === 'file' && isUpload(textOf(node.file)) && (
        <p className="soft small">
          A copy, made when it was dropped. To follow the file as it changes, choose it.
        </p>
      )}
      {origin === 'events' && <EditRows node={node} />}
      <FromKafka node={node} />
      {own.map((problem) => (
        <p key={problem.message} className="form-problem" role="alert">
          {causeInWords(problem, useDocument.getState().pipeline)}
        </p>
      ))}
      {origin === 'generate' && control.kind === 'group' && (
        <Form settings={control.settings} written={node.generate} path={['generate']} scope={scope} />
      )}
      <Form
        settings={{ ...readingSettings, cost: nodeType('source')!.settings.cost! }}
        written={node}
        scope={{ ...scope, fields: preview && [...preview.fields, ...(preview.changes?.around ?? [])] }}
      />
    </>
  );
}

export function FromKafka({ node }: { node: PipelineNode }): ReactNode {
  return (
    <Button look="quiet" icon={RadioTower} className="form-more" onClick={() => void captureEvents(node.id)}>
      From Kafka…
    </Button>
  );
}

export function EditRows({ node }: { node: PipelineNode }): ReactNode {
  return (
    <Button icon={Table2} onClick={() => void openDialog(() => <RowsDialog id={node.id} />, { edits: true })}>
      Edit {count(Array.isArray(node.events) ? node.events.length : 0, 'row')}
    </Button>
  );
}
