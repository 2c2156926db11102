import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { formatDuration, roughDuration } from '../../shared/base/duration';
import { candidateFor, chooseEngine, type Needs } from '../../shared/insight/compare/chooser';
import { withValue } from '../../shared/schema/edits';
import { readSettings } from '../../shared/schema/read-settings';
import { ENGINES } from '../../shared/schema/run-settings';
import { duration, toggle } from '../../shared/schema/settings';
import { overwrite } from '../files/gate';
import { Form } from '../settings/Form';
import { ask, useJob } from '../state/query';
import { useRun } from '../state/run';
import { newTicket } from '../state/tickets';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { JobStatus } from '../ui/JobStatus';
import { entriesOf } from '../ui/panels';
import { Scores } from './Scores';

const QUESTIONS = {
  freshness: duration('Results within', 'How old a result may be when it shows.', 1),
  kafkaToKafka: toggle('Kafka at both ends', 'It reads topics and writes topics, and nothing else.').or(
    false,
  ),
  heavyState: toggle('Heavy state', 'The state is large, or there is a join by event time.').or(false),
  runsSpark: toggle('We run Spark', 'The team has Spark in production already.').or(false),
};

export async function showChooser(): Promise<void> {
  const needs = await ask('needs', undefined);
  if (needs) await openDialog((close) => <Chooser guessed={needs} close={close} />);
}

function Chooser({ guessed, close }: { guessed: Needs; close: () => void }): ReactNode {
  const [written, setWritten] = useState<object>({
    ...guessed,
    freshness: formatDuration(guessed.freshness),
  });
  const { parsed: needs, problems } = readSettings(QUESTIONS, written);
  const job = useJob('scores');
  const { start, result } = job;
  const freshness = needs?.freshness ?? guessed.freshness;
  const shown = useRun((run) => run.shown);
  const simulate = useCallback(() => {
    if (!shown) return;
    start(
      entriesOf(ENGINES).map(([engine, title]) => ({
        title,
        ticket: newTicket(),
        pipeline: candidateFor(shown.pipeline, engine, freshness),
      })),
    );
  }, [start, shown, freshness]);
  useEffect(simulate, [simulate]);

  const advice = needs && chooseEngine(needs);
  const side = result?.find(({ title }) => advice && title === ENGINES[advice.engine]);
  const take = (): void => {
    const { engine } = advice!;
    overwrite(`The run is set up for ${ENGINES[engine]}, its trigger included.`, (pipeline) =>
      candidateFor(pipeline, engine, freshness),
    );
    close();
  };
  return (
    <Dialog
      title="Choose an engine"
      width={820}
      footer={
        advice && (
          <Button look="primary" disabled={side?.refusal !== undefined} onClick={take}>
            Run on {ENGINES[advice.engine]}
          </Button>
        )
      }
    >
      <div className="import-halves">
        <Form
          settings={QUESTIONS}
          written={written}
          scope={{ problems, write: (path, value) => setWritten(withValue(written, path, value)) }}
        />
        {advice && (
          <div className="card stack" role="status" aria-label="Advice">
            <h3 className="why-title">{advice.title}</h3>
            <p>{advice.because}</p>
            {side?.refusal && (
              <p className="tone-late">But Tidemark cannot run this graph on it as it is drawn: see below.</p>
            )}
            {(side?.score?.latency ?? 0) > freshness && (
              <p className="tone-late">
                On these rows its results take {roughDuration(side!.score!.latency!)}. Windows and their delay
                cost time on any engine; early panes or updates do not wait.
              </p>
            )}
          </div>
        )}
      </div>
      <p className="faint small">
        The answers are filled in from the graph where it can tell. Below, each engine has run it on your
        rows.
      </p>
      {result ? <Scores sides={result} /> : <JobStatus job={job} retry={simulate} />}
    </Dialog>
  );
}
