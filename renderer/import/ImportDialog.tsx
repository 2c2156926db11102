import { Hourglass } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type KeyboardEvent, type ReactNode } from 'react';
import { causeInWords } from '../../shared/graph/problem-words';
import type { Problem } from '../../shared/base/problem';
import { readField } from '../../shared/base/values';
import { capitalise, count, shorten } from '../../shared/base/words';
import { fileSettings } from '../../shared/input/file-settings';
import { sourceSettings } from '../../shared/input/source-settings';
import type { ImportPreview, ImportRequest } from '../../shared/insight/import-preview';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { field } from '../../shared/schema/settings';
import { fileName } from '../files/paths';
import { Form } from '../settings/Form';
import { textOf, type Scope } from '../settings/scope';
import type { Arriving } from '../state/host';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { entriesOf } from '../ui/panels';
import { PartialNote } from '../ui/PartialNote';
import { ProgressBar } from '../ui/ProgressBar';
import { Empty } from '../ui/Text';
import { hasRows, keptFields, type KeptFields } from './kept-fields';
import { Profile } from './Profile';
import { usePreview } from './use-preview';

export interface Imported {
  file: string;
  preview: ImportPreview;
  /** Whether its rows go to a source of the open pipeline, to a new source there, or to a new pipeline. */
  use: 'feed' | 'add' | 'build';
  /** Whether the user chose the key, or that there is none. */
  keyChosen: boolean;
  /** What the source keeps, if the rows go to it. */
  kept?: KeptFields;
}

interface ImportProps {
  file: string | Arriving;
  /** The source that could take the rows, and its key. */
  into?: { source: PipelineNode; key?: string | null };
  /** Whether the open pipeline could take another source. */
  canAdd: boolean;
  /** Given when the file is meant for that source. */
  before?: ImportRequest['before'];
  /** Takes the rows from a topic instead. */
  fromKafka: () => void;
  close: (imported?: Imported) => void;
}

const { eventTime, arrivalTime, partition, timeFormat, timeZone, skipUnreadable } = sourceSettings;
const { changelog, primaryKey, normalize } = sourceSettings;
const TABLE_SETTINGS = { changelog, static: sourceSettings.static, primaryKey, normalize };
const SETTINGS = {
  // Choosing one is the way out of a static table that was only guessed.
  eventTime: eventTime.when(() => true),
  arrivalTime,
  partition,
  key: field('Key', 'Results are kept for each value of this field.').optional('none'),
  timeFormat,
  timeZone,
  skipUnreadable,
};
const ROLES = {
  primaryKey: 'Primary key',
  eventTime: 'Event time',
  arrivalTime: 'Arrival',
  partition: 'Partition',
  key: 'Key',
};
const COLUMNS_SHOWN = 40;

const stated = (chosen: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(chosen).map(([name, value]) => [name, value ?? undefined]));

const readingOf = ({ source, key }: ImportPreview): string =>
  JSON.stringify([{ ...source, file: null }, key]);

/** These settings give other rows, which must be seen before Enter builds on them. */
function keepEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && (event.target as Element).matches('input:not([type=checkbox])'))
    event.preventDefault();
}

function feedingInWords(source: PipelineNode): string {
  const name = `“${shorten(nameOf(source), 24)}”`;
  return hasRows(source) ? `Replace the rows of ${name}` : `Give its rows to ${name}`;
}

/** The title and value of each button that applies a remedy, which then needs no sentence. */
function buttonsFor(remedy: Problem['remedy']): [string, unknown][] {
  switch (remedy?.setting[0]) {
    case 'timeFormat':
      return ['day-first', 'month-first'].map((order) => [capitalise(order.replace('-', ' ')), order]);
    case 'rowsIn':
      return remedy.values.map((path) => [shorten(String(path), 24), path]);
    case 'skipUnreadable':
      return [['Skip such rows', true]];
    default:
      return [];
  }
}

export function ImportDialog({
  file: given,
  into,
  canAdd,
  before,
  fromKafka,
  close,
}: ImportProps): ReactNode {
  const feeding = before !== undefined;
  const [chosen, setChosen] = useState<Record<string, unknown>>({});
  const { file, preview, isPartial, result, progress, failure } = usePreview(given, chosen, before);
  // A choice made on the first rows is carried out once all are read, unless those are read in another way.
  const [pressed, press] = useState<{ use: Imported['use']; seen: string; chosen: object }>();
  const waiting = pressed?.chosen === chosen ? pressed : undefined;
  // The guesses stay in the form, since a new pipeline or source takes those.
  const kept = into && preview && keptFields(into, preview, chosen);
  const finish = (use: Imported['use']): void =>
    close({ file, preview: result!, use, keyChosen: 'key' in chosen, kept });
  const due = result?.pipeline && waiting?.seen === readingOf(result) ? waiting.use : undefined;
  const resume = useEffectEvent(finish);
  useEffect(() => due && resume(due), [due]);

  const choose = (name: string, value: unknown): void =>
    setChosen((earlier) => ({
      ...earlier,
      ...(name === 'eventTime' && value !== undefined && { static: null }),
      [name]: value ?? null,
    }));
  const written: Record<string, unknown> = {
    file,
    ...preview?.source,
    key: preview?.key,
    ...(failure && stated(chosen)),
  };
  const problem = failure ?? preview?.problem;
  const remedies = buttonsFor(problem?.remedy);
  const scope: Scope = {
    write: ([name], value) => choose(String(name), value),
    problems: [],
    fields: preview && [...preview.fields, ...(preview.changes?.around ?? [])],
  };
  const take = (use: Imported['use'], title: string): ReactNode => (
    <Button
      key={use}
      look={use === (feeding ? 'feed' : 'build') ? 'primary' : 'plain'}
      icon={isPartial && waiting?.use === use ? Hourglass : undefined}
      disabled={!isPartial && !result?.pipeline}
      onClick={() => (isPartial ? press({ use, seen: readingOf(preview!), chosen }) : finish(use))}
    >
      {title}
    </Button>
  );
  const buttons = [
    into && take('feed', feedingInWords(into.source)),
    canAdd && take('add', 'Add as another source'),
    take('build', 'Build a pipeline'),
  ];
  const fileForm = (
    <div role="presentation" onKeyDown={keepEnter}>
      <Form settings={fileSettings} written={written} scope={scope} />
    </div>
  );
  const footer = (
    <>
      {progress && progress.done > 0 && !isPartial ? (
        <ProgressBar progress={progress} />
      ) : (
        <Button className="import-other" onClick={fromKafka}>
          From Kafka…
        </Button>
      )}
      <Button onClick={() => close()}>Cancel</Button>
      {feeding ? buttons.toReversed() : buttons}
    </>
  );
  return (
    <Dialog title={`Import ${fileName(file)}`} width={940} footer={footer}>
      {preview && (
        <div className="import-facts">
          {isPartial ? (
            <PartialNote rows={preview.rows} progress={progress}>
              {waiting && 'It goes on once all are read.'}
            </PartialNote>
          ) : (
            <p className="faint">{factsOf(preview)}</p>
          )}
        </div>
      )}
      {preview && <Sample preview={preview} written={written} />}
      {problem && (
        <div className="import-problem" role="alert">
          <p>
            {causeInWords({
              ...problem,
              file: undefined,
              setting: undefined,
              remedy: remedies.length > 0 ? undefined : problem.remedy,
            })}
          </p>
          {remedies.map(([title, value]) => (
            <Button key={String(value)} onClick={() => choose(String(problem.remedy!.setting[0]), value)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      {!preview && !problem && <Empty>Reading…</Empty>}
      {!preview && problem && <div className="import-halves">{fileForm}</div>}
      {preview && (
        <div className="import-halves">
          <div className="stack">
            <Form settings={SETTINGS} written={written} scope={scope} />
            {fileForm}
          </div>
          <div className="stack">
            {preview.profile && <Profile profile={preview.profile} isPartial={isPartial} />}
            {into && kept?.words && (
              <p className="import-note small">
                If these rows go to “{shorten(nameOf(into.source), 24)}”, it keeps its own {kept.words}.
              </p>
            )}
            {preview.notes.map((note) => (
              <p key={note} className="import-note small">
                {note}
              </p>
            ))}
            <Form settings={TABLE_SETTINGS} written={written} scope={scope} />
          </div>
        </div>
      )}
    </Dialog>
  );
}

const isLeaf = (name: string, { fields }: ImportPreview): boolean =>
  !fields.some((other) => other.startsWith(`${name}.`));

function factsOf(preview: ImportPreview): string {
  const { format, rows, changes, fields } = preview;
  const leaves = fields.filter((name) => isLeaf(name, preview));
  return `${format} · ${count(rows, changes ? 'message' : 'row')} · ${count(leaves.length, 'field')}`;
}

function SampleCell({ text }: { text: string }): ReactNode {
  return <td title={text}>{shorten(text, 40)}</td>;
}

function Sample({
  preview,
  written,
}: {
  preview: ImportPreview;
  written: Record<string, unknown>;
}): ReactNode {
  const rolesOf = (name: string): string =>
    entriesOf(ROLES)
      .flatMap(([role, title]) => ([written[role]].flat().includes(name) ? title : []))
      .join(', ');
  const leaves = preview.fields.filter((name) => isLeaf(name, preview) || rolesOf(name));
  const fields = [...leaves.filter(rolesOf), ...leaves.filter((name) => !rolesOf(name))].slice(
    0,
    COLUMNS_SHOWN,
  );
  const rows = preview.changes?.sample ?? preview.sample.map((row) => ({ change: undefined, row }));
  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <div className="import-sample" role="region" aria-label="First rows" tabIndex={0}>
        <table className="plain-table">
          <thead>
            <tr>
              {preview.changes && (
                <th>
                  <br />
                  change
                </th>
              )}
              {fields.map((name) => (
                <th key={name}>
                  <span className="tone-watermark">{rolesOf(name) || '\u00a0'}</span>
                  <br />
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, 4).map(({ change, row }, index) => (
              <tr key={index}>
                {change && <td className="numeric">{change}</td>}
                {fields.map((name) => (
                  <SampleCell key={name} text={textOf(readField(row, name) ?? undefined)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
