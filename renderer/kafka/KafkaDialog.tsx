import { useEffect, useState, type ReactNode } from 'react';
import { z } from 'zod';
import { attempt, BadInput, type Problem } from '../../shared/base/problem';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Progress } from '../../shared/base/work';
import {
  describeCaptured,
  NOTHING_SAVED,
  readRange,
  type Captured,
  type CaptureRange,
  type KafkaAccess,
  type TopicSummary,
} from '../../shared/protocol/capture';
import { chooseFile } from '../files/choose-file';
import { fileName } from '../files/paths';
import { host } from '../state/host';
import { forApp } from '../state/remembered';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { Field } from './Field';
import { FIRST_DRAFT, RangeForm, typedRange, type RangeDraft } from './RangeForm';
import { TopicList } from './TopicList';
import { useCall } from './use-call';
import './kafka.css';

const lastAccess = forApp(
  'kafka',
  z.object({ brokers: z.string(), config: z.string(), registry: z.string() }),
);

/** Only once it has worked, and never a URL that could hold a login. */
function remember({ brokers = '', config = '', registry = '' }: KafkaAccess): void {
  lastAccess.set({ brokers, config, registry: /^https?:\/\/[^@?#]*$/.test(registry) ? registry : '' });
}

/** A problem in words, and the part of the form that it is shown in. */
type Faults = Partial<Record<'config' | 'range' | 'other', string>>;

function faultOf(problem: Problem, { config }: KafkaAccess): Faults {
  const isOfConfig = problem.file
    ? problem.file === config
    : problem.message.startsWith('The properties file');
  return isOfConfig ? { config: problem.message } : { other: problemInWords(problem) };
}

/** What the dialog opens with. */
interface Start {
  typed: Required<KafkaAccess>;
  topic: string;
  draft: RangeDraft;
  topics?: TopicSummary[];
  faults?: Faults;
  captured?: Captured;
}

/** Saves a topic as a dump, and gives its path. */
export function captureFromKafka(topic = ''): Promise<string | undefined> {
  return show({
    typed: lastAccess.get() ?? { brokers: '', config: '', registry: '' },
    topic,
    draft: FIRST_DRAFT,
  });
}

/** Closing the dialog stops a capture that is under way, so it comes back with the outcome. */
async function show(start: Start): Promise<string | undefined> {
  let underWay: Promise<Start> | undefined;
  const file = await openDialog<string>((close) => (
    <KafkaDialog start={start} onCapture={(ending) => (underWay = ending)} close={close} />
  ));
  return underWay ? show(await underWay) : file;
}

interface KafkaProps {
  start: Start;
  /** Told of a capture when it begins, and of none when it has ended. */
  onCapture: (ending?: Promise<Start>) => void;
  close: (file?: string) => void;
}

function KafkaDialog({ start, onCapture, close }: KafkaProps): ReactNode {
  const [typed, setTyped] = useState(start.typed);
  const [topics, setTopics] = useState(start.topics);
  const [topic, setTopic] = useState(start.topic);
  const [draft, setDraft] = useState(start.draft);
  const [faults, setFaults] = useState(start.faults);
  const [captured, setCaptured] = useState(start.captured);
  const [listing, capturing] = [useCall(), useCall()];
  const access: KafkaAccess = Object.fromEntries(
    Object.entries(typed).map(([name, text]) => [name, text.trim() || undefined]),
  );
  const hasCluster = (access.brokers ?? access.config) !== undefined;

  const enter =
    (name: keyof KafkaAccess) =>
    (text: string): void => {
      setTyped((before) => ({ ...before, [name]: text }));
      setFaults(undefined);
      if (name === 'registry') return;
      listing.cancel();
      setTopics(undefined);
    };

  async function chooseProperties(): Promise<void> {
    const file = await chooseFile({ mode: 'open', title: 'Choose a client properties file', extensions: [] });
    if (file !== undefined) enter('config')(file);
  }

  async function list(): Promise<void> {
    setFaults(undefined);
    const outcome = await listing.make((ticket) => host.listTopics(ticket, access));
    if (outcome.status === 'refused') setFaults(faultOf(outcome.problems[0]!, access));
    if (outcome.status !== 'done') return;
    remember(access);
    setTopics(outcome.value);
  }

  async function save(range: CaptureRange, out: string): Promise<Start> {
    const outcome = await capturing.make((ticket) =>
      host.capture(ticket, { ...access, topic: topic.trim(), range, out, replace: true }),
    );
    // It may have replaced a file that is in use. All that watch files look again at this event.
    dispatchEvent(new Event('focus'));
    const form = { typed, topic, draft, topics };
    if (outcome.status === 'refused') return { ...form, faults: faultOf(outcome.problems[0]!, access) };
    if (outcome.status !== 'done') return { ...form, faults: { other: NOTHING_SAVED } };
    remember(access);
    return { ...form, captured: outcome.value };
  }

  async function capture(): Promise<void> {
    const range = attempt(() => readRange(typedRange(draft), Date.now()));
    setFaults(range instanceof BadInput ? { range: range.message } : undefined);
    if (range instanceof BadInput) return;
    const out = await chooseFile({
      mode: 'save',
      title: 'Save the dump',
      extensions: ['jsonl'],
      near: `${topic.trim()}.jsonl`,
    });
    if (out === undefined) return;
    listing.cancel();
    const ending = save(range, out);
    onCapture(ending);
    const { faults: met, captured: saved } = await ending;
    onCapture();
    if (saved && !saved.stopped && saved.failure === undefined && saved.notes.length === 0)
      return close(saved.file);
    setFaults(met);
    setCaptured(saved);
  }

  if (captured)
    return <CapturedDialog captured={captured} back={() => setCaptured(undefined)} close={close} />;
  if (capturing.progress)
    return <CapturingDialog topic={topic.trim()} progress={capturing.progress} stop={capturing.cancel} />;
  const footer = (
    <>
      <p className="faint small">It only reads: it joins no group and commits nothing.</p>
      <Button onClick={() => close()}>Cancel</Button>
      <Button look="primary" disabled={!hasCluster || !topic.trim()} onClick={() => void capture()}>
        Capture…
      </Button>
    </>
  );
  return (
    <Dialog title="Import from Kafka" width={820} className="kafka" footer={footer}>
      <div className="kafka-halves">
        <form
          className="kafka-column"
          onSubmit={(event) => {
            event.preventDefault();
            void list();
          }}
        >
          <Field
            label="Brokers"
            placeholder={access.config ? 'as in the properties' : 'host:9092'}
            value={typed.brokers}
            onText={enter('brokers')}
          />
          <Field
            label="Client properties"
            placeholder="none"
            help="The file that your Kafka tools use, for TLS and SASL. Only its path is remembered."
            problem={faults?.config}
            value={typed.config}
            onText={enter('config')}
          >
            <Button onClick={() => void chooseProperties()}>Choose…</Button>
          </Field>
          <Field
            label="Schema registry"
            placeholder={access.config ? 'as in the properties' : 'none'}
            help="Its URL, for Avro and Protobuf."
            value={typed.registry}
            onText={enter('registry')}
          />
          <div className="row">
            <Button type="submit" disabled={!hasCluster}>
              List topics
            </Button>
            <span className="faint" role="status">
              {listing.progress && 'Connecting…'}
            </span>
          </div>
          {faults?.other !== undefined && (
            <p className="kafka-problem" role="alert">
              {faults.other}
            </p>
          )}
        </form>
        <div className="kafka-column">
          <TopicList
            topics={topics}
            topic={topic}
            onChoose={(name) => {
              setTopic(name);
              setFaults({ config: faults?.config });
            }}
          />
          <RangeForm
            draft={draft}
            problem={faults?.range}
            onChange={(next) => {
              setDraft(next);
              setFaults({ config: faults?.config });
            }}
          />
        </div>
      </div>
    </Dialog>
  );
}

interface CapturingProps {
  topic: string;
  progress: Progress;
  stop: () => void;
}

const objectToLeaving = (event: Event): void => event.preventDefault();

function CapturingDialog({ topic, progress, stop }: CapturingProps): ReactNode {
  useEffect(() => {
    addEventListener('beforeunload', objectToLeaving);
    return () => removeEventListener('beforeunload', objectToLeaving);
  }, []);
  const footer = (
    <>
      <p className="faint small">If you stop, what has been read is kept.</p>
      <Button look="primary" onClick={stop}>
        Stop
      </Button>
    </>
  );
  return (
    <Dialog title="Import from Kafka" width={560} className="kafka" footer={footer}>
      <div className="kafka-progress">
        <p className="soft">Capturing “{topic}”</p>
        <strong>{progress.doing}</strong>
        <progress value={progress.done || undefined} aria-label={progress.doing} />
      </div>
    </Dialog>
  );
}

interface CapturedProps {
  captured: Captured;
  back: () => void;
  close: (file?: string) => void;
}

/** For a capture that has more to say than that it worked. */
function CapturedDialog({ captured, back, close }: CapturedProps): ReactNode {
  const { file, failure, undecodable, notes } = captured;
  const footer = (
    <>
      {!undecodable && <Button onClick={back}>Back</Button>}
      <Button look={undecodable ? 'plain' : 'primary'} onClick={() => close(file)}>
        Import it
      </Button>
      {undecodable && (
        <Button look="primary" onClick={back}>
          Back
        </Button>
      )}
    </>
  );
  return (
    <Dialog title="Import from Kafka" width={560} className="kafka" footer={footer}>
      <p role="status" title={file}>
        {describeCaptured(captured, fileName(file))}
      </p>
      {failure !== undefined && (
        <p className="kafka-problem" role="alert">
          {failure}
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="kafka-note">
          {note}
        </p>
      ))}
    </Dialog>
  );
}
