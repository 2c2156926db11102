import { Fragment, type ReactNode } from 'react';
import { causeInWords } from '../../shared/graph/problem-words';
import { sourceSettings } from '../../shared/input/source-settings';
import { nodeType } from '../../shared/nodes/types';
import type { PipelineNode } from '../../shared/schema/pipeline';
import { readSettings } from '../../shared/schema/read-settings';
import type { Settings } from '../../shared/schema/settings';
import { Form } from '../settings/Form';
import { EditRows, FromKafka } from '../settings/SourceForm';
import type { Scope } from '../settings/scope';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { isMadeUp } from './table-words';
import { TableRows } from './TableList';

const { arrivalTime, partition, partitions, parallelism, backfill, columns } = sourceSettings;
const { timestamps, ignoreParseErrors, timeFormat, decimalMark, skipUnreadable, replayable } = sourceSettings;
const { format, encoding, rowsIn } = sourceSettings;

/** What a script does not say of its table's rows, and the little that a form can write into it. */
function settingsFor(table: PipelineNode, fields: readonly string[] = []): Settings {
  const reading = { parallelism, backfill, replayable, cost: nodeType('source')!.settings.cost! };
  if (isMadeUp(table)) return reading;
  return {
    arrivalTime: fields.includes('kafka.timestamp') ? arrivalTime.optional('the dump’s own') : arrivalTime,
    partition: fields.includes('kafka.partition') ? partition.optional('the dump’s own') : partition,
    partitions,
    ...reading,
    timestamps,
    ignoreParseErrors,
    timeFormat,
    format,
    encoding,
    rowsIn,
    decimalMark,
    skipUnreadable,
  };
}

/** The form of a source that is a table of the script. */
export function TableForm({ node, scope }: { node: PipelineNode; scope: Scope }): ReactNode {
  const fields = useChecked((checked) => checked.previews.get(node.id)?.fields);
  const settings = settingsFor(node, fields);
  const formless = scope.problems.filter(({ setting }) => setting && !Object.hasOwn(settings, setting[0]!));
  return (
    <>
      <div className="row">
        <TableRows table={node} />
      </div>
      <FromKafka node={node} />
      {Array.isArray(node.events) && <EditRows node={node} />}
      {formless.map((problem) => (
        <p key={problem.message} className="form-problem" role="alert">
          {causeInWords(problem, useDocument.getState().pipeline)}
        </p>
      ))}
      <dl className="card facts sql-columns" aria-label="Declared columns">
        {readSettings({ columns }, node).parsed?.columns?.map(({ name, type, computed, metadata }) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd title={computed ?? metadata}>
              {type}
              <span className="sql-column-note">
                {name === node.eventTime && ' · event time'}
                {computed && ' · computed'}
                {metadata && ' · from the envelope'}
              </span>
            </dd>
          </Fragment>
        ))}
      </dl>
      <Form settings={settings} written={node} scope={{ ...scope, fields }} />
    </>
  );
}
