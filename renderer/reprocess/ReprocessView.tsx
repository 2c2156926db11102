import { Settings2, X } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { formatDuration, SECOND } from '../../shared/base/duration';
import { formatTime } from '../../shared/base/time-text';
import { isRow } from '../../shared/base/values';
import { count, formatNumber } from '../../shared/base/words';
import { frozen, reprocessSetting, type Reprocess } from '../../shared/graph/reprocess-settings';
import { ROUND_DURATIONS } from '../../shared/input/profile';
import { versionAt } from '../../shared/insight/compare/versions';
import type { Reprocessing } from '../../shared/insight/reprocess';
import type { Ticket } from '../../shared/protocol/host';
import { valueAt, withValue } from '../../shared/schema/edits';
import { readSettings } from '../../shared/schema/read-settings';
import { ResultsTable } from '../compare/ResultsTable';
import { TwoTimelines } from '../compare/TwoTimelines';
import { overwrite } from '../files/gate';
import { Form } from '../settings/Form';
import { textOf, type Scope } from '../settings/scope';
import { writerFor } from '../settings/write';
import { edit, useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { useJob } from '../state/query';
import { useRun } from '../state/run';
import { newTicket } from '../state/tickets';
import { endVisit } from '../state/view';
import { clamp, snapped } from '../timeline/geometry';
import { Button, IconButton } from '../ui/Button';
import { JobStatus } from '../ui/JobStatus';
import { Popover } from '../ui/Menu';
import { Segments } from '../ui/Select';
import { Toolbar } from '../ui/TabbedPanel';
import { Empty, Sentence } from '../ui/Text';
import { entriesOf } from '../ui/panels';
import { Wrapped } from '../ui/Wrapped';
import './reprocess.css';

type Way = Reprocess['kind'];

const WAYS: Record<Way, [title: string, help: string]> = {
  kappa: ['Kappa', 'Start v2 beside v1, replay the log into it, and cut over.'],
  savepoint: ['Savepoint', 'Stop v1 at the cursor, and resume v2 from its state.'],
  lambda: ['Lambda', 'Keep this graph as a batch layer under a speed layer.'],
};

const iso = (time: number): string => new Date(time).toISOString().replace('.000', '');
const setPlan: Scope['write'] = (path, ...rest) => writerFor()(['reprocess', ...path], ...rest);

/** A plan that exists keeps its v1, and the settings of its other ways for a change back. */
function chooseWay(kind: Way): void {
  const { from, to } = useRun.getState().shown!.overview;
  const every = formatDuration(
    ROUND_DURATIONS.findLast((each) => each <= Math.max(SECOND, (to - from) / 2))!,
  );
  const settings = kind === 'lambda' ? { every } : { at: iso(useMoment.getState().moment?.at ?? to) };
  edit((pipeline) => {
    const plan = isRow(pipeline.reprocess) ? pipeline.reprocess : {};
    return { ...pipeline, reprocess: { ...settings, before: frozen(pipeline), ...plan, kind } };
  });
}

function verdictOn({ differing, results, edited }: Reprocessing): string {
  if (differing > 0)
    return `${formatNumber(differing)} of ${count(results, 'result')} ${differing === 1 ? 'differs' : 'differ'}.`;
  return edited
    ? 'Your edits change no result here.'
    : 'No result differs yet: edit a node after the source.';
}

/** How an edited pipeline takes over from the one before it. The canvas is v2; v1 is kept in the file. */
export function ReprocessView(): ReactNode {
  // The run that is shown lags behind the document, and stays behind while the graph is broken.
  const planned = useDocument((state) => state.pipeline.reprocess !== undefined);
  const ran = useRun((run) => run.shown!.pipeline.reprocess !== undefined);
  if (planned && ran) return <Plan />;
  const ways = (
    <div className="reprocess-ways">
      {entriesOf(WAYS).map(([way, [title, help]]) => (
        <button key={way} type="button" className="card stack" onClick={() => chooseWay(way)}>
          <b>{title}</b>
          {help}
        </button>
      ))}
    </div>
  );
  return (
    <Empty action={ways}>
      The logic must change while the job runs. Choose a way: the job as it is now is kept as v1, and what you
      then make of it is v2.
    </Empty>
  );
}

function Plan(): ReactNode {
  const shown = useRun((run) => run.shown)!;
  const written = useDocument((state) => state.pipeline.reprocess);
  const [tickets, setTickets] = useState<readonly Ticket[]>([0, 0]);
  const [view, setView] = useState<'timelines' | 'results'>('timelines');
  const [cursor, setCursor] = useState<number>();
  const job = useJob('reprocess');
  const { start, result } = job;
  const play = useCallback(() => {
    const fresh: [Ticket, Ticket, Ticket] = [newTicket(), newTicket(), newTicket()];
    start({ pipeline: shown.pipeline, tickets: fresh });
    queueMicrotask(() => setTickets(fresh));
  }, [start, shown]);
  useEffect(play, [play]);
  // The runs of one play give way to those of the next.
  useEffect(() => endVisit, [tickets]);

  const { control } = reprocessSetting.about;
  const kind = textOf(valueAt(written, ['kind']));
  const { settings = {}, label = 'Plan' } =
    (control.kind === 'variant' && Object.hasOwn(control.variants, kind) && control.variants[kind]) || {};
  const kept = kind === 'lambda' ? 'the batch layer' : 'v1';
  const at = result ? clamp(cursor ?? result.to, result.from, result.to) : 0;
  return (
    <>
      <Toolbar>
        <Segments
          label="Show"
          options={{ timelines: 'Timelines', results: 'Results' }}
          value={view}
          onChoose={setView}
        />
        <IconButton
          icon={X}
          label="Remove this plan"
          onClick={() =>
            overwrite(`Removed the plan, and ${kept} with it.`, (now) =>
              withValue(now, ['reprocess'], undefined),
            )
          }
        />
      </Toolbar>
      <div className="view-head">
        <p role="status" aria-label="Outcome">
          {result?.sentences.map((sentence, index) => (
            <span key={index}>
              <Sentence of={sentence} />{' '}
            </span>
          ))}
          {result && <b>{verdictOn(result)}</b>}
        </p>
        <Popover label={`${label} settings`} align="end" trigger={<Button icon={Settings2}>{label}</Button>}>
          <div className="reprocess-settings">
            <Segments
              label="Way"
              options={Object.fromEntries(entriesOf(WAYS).map(([way, [title]]) => [way, title]))}
              value={kind}
              onChoose={(way) => chooseWay(way as Way)}
            />
            <Form
              settings={settings}
              written={written}
              scope={{ problems: readSettings(settings, written).problems, write: setPlan }}
            />
            <Button
              onClick={() =>
                overwrite(`Replaced ${kept} with the present graph.`, (now) =>
                  withValue(now, ['reprocess', 'before'], frozen(now)),
                )
              }
            >
              Keep the present graph as {kept}
            </Button>
          </div>
        </Popover>
      </div>
      {!result ? (
        <JobStatus job={job} retry={play} />
      ) : (
        <>
          <div className="row reprocess-clock">
            <b className="numeric">{formatTime(at, shown.overview.style)}</b>
            <input
              className="grow"
              type="range"
              aria-label="Time"
              min={result.from}
              max={result.to}
              step="any"
              value={at}
              onChange={({ target }) =>
                setCursor(snapped(target.valueAsNumber, [result.from, result.to], 500))
              }
            />
            {result.milestones.map((milestone) => (
              <Button key={milestone.name} look="quiet" onClick={() => setCursor(milestone.at)}>
                {milestone.name}
              </Button>
            ))}
            {kind === 'kappa' && <Button onClick={() => setPlan(['cutOver'], iso(at))}>Cut over here</Button>}
          </div>
          {view === 'timelines' ? (
            <TwoTimelines
              sides={result.titles.map((title, index) => ({ title, ticket: tickets[index]! }))}
              at={at}
            />
          ) : (
            <ServedTable outcome={result} at={at} />
          )}
        </>
      )}
    </>
  );
}

function ServedTable({ outcome: { columns, rows }, at }: { outcome: Reprocessing; at: number }): ReactNode {
  const served = ({ served: versions }: Reprocessing['rows'][number]): ReactNode => {
    const version = versionAt(versions, at);
    return (
      <>
        <Wrapped text={version?.words ?? version?.value ?? 'none'} />{' '}
        <span className="faint wrapped-word">{version && `from ${version.by}`}</span>
      </>
    );
  };
  return (
    <ResultsTable
      label="Served results"
      titles={columns}
      more={[{ title: 'Served at this time', cell: served }]}
      rows={rows}
    />
  );
}
