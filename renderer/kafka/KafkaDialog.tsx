import { useEffect, useRef, useState, type ReactNode } from 'react';
import { z } from 'zod';
import { attempt, BadInput, type Problem } from '../../shared/base/problem';
import { problemInWords } from '../../shared/graph/problem-words';
import {
  describeCaptured,
  readRange,
  type Captured,
  type KafkaAccess,
  type TopicSummary,
} from '../../shared/protocol/capture';
import { chooseFile } from '../files/choose-file';
import { fileName } from '../files/paths';
import { host } from '../state/host';
import { forApp } from '../state/remembered';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { ProgressBar } from '../ui/ProgressBar';
import { tell } from '../ui/Toasts';
import { Field } from './Field';
import { FIRST_DRAFT, RangeForm, typedRange } from './RangeForm';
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

const focus = (button: HTMLElement | null): void => button?.focus();

/** Saves a topic as a dump, and gives its path. */
export function captureFromKafka(topic = ''): Promise<string | undefined> {
  return openDialog<string>((close) => <KafkaDialog suggested={topic} close={close} />);
}

function KafkaDialog({ suggested, close }: { suggested: string; close: (file?: string) => void }): ReactNode {
  const [typed, setTyped] = useState(lastAccess.get() ?? { brokers: '', config: '', registry: '' });
  const [topics, setTopics] = useState<TopicSummary[]>();
  const [topic, setTopic] = useState(suggested);
  const [draft, setDraft] = useState(FIRST_DRAFT);
  const [problem, setProblem] = useState<Problem>();
  const [captured, setCaptured] = useState<Captured>();
  const [listing, capturing] = [useCall(), useCall()];
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  const access: KafkaAccess = Object.fromEntries(
    Object.entries(typed).map(([name, text]) => [name, text.trim() || undefined]),
  );
  const hasCluster = (access.brokers ?? access.config) !== undefined;

  const enter =
    (name: keyof KafkaAccess) =>
    (text: string): void => {
      setTyped((before) => ({ ...before, [name]: text }));
      if (name === 'registry') return;
      listing.cancel();
      setTopics(undefined);
    };

  async function chooseProperties(): Promise<void> {
    const file = await chooseFile({ mode: 'open', title: 'Choose a client properties file', extensions: [] });
    if (file !== undefined) enter('config')(file);
  }

  async function list(): Promise<void> {
    setProblem(undefined);
    const outcome = await listing.make((ticket) => host.listTopics(ticket, access));
    if (outcome.status === 'refused') setProblem(outcome.problems[0]);
    if (outcome.status !== 'done') return;
    remember(access);
    setTopics(outcome.value);
  }

  async function capture(): Promise<void> {
    const range = attempt(() => readRange(typedRange(draft), Date.now()));
    setProblem(range instanceof BadInput ? range.problem : undefined);
    if (range instanceof BadInput) return;
    const name = topic.trim();
    const out = await chooseFile({
      mode: 'save',
      title: 'Save the dump',
      extensions: ['jsonl'],
      near: `${name}.jsonl`,
    });
    if (out === undefined) return;
    listing.cancel();
    const outcome = await capturing.make((ticket) =>
      host.capture(ticket, { ...access, topic: name, range, out, replace: true }),
    );
    if (outcome.status === 'refused') setProblem(outcome.problems[0]);
    if (outcome.status !== 'done') return;
    remember(access);
    const { file, messages, stopped, failure, notes } = outcome.value;
    if (!isOpen.current) tell(describeCaptured(outcome.value, fileName(file)));
    else if (messages > 0 && !stopped && failure === undefined && notes.length === 0) close(file);
    else setCaptured(outcome.value);
  }

  if (captured)
    return <CapturedDialog captured={captured} back={() => setCaptured(undefined)} close={close} />;
  const footer = capturing.progress ? (
    <>
      <ProgressBar progress={capturing.progress} />
      <Button key="stop" ref={focus} title="What has been read is kept" onClick={capturing.cancel}>
        Stop
      </Button>
    </>
  ) : (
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
      <fieldset className="kafka-halves" disabled={capturing.progress !== undefined}>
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
        </form>
        <div className="kafka-column">
          <TopicList topics={topics} topic={topic} onChoose={setTopic} />
          <RangeForm draft={draft} onChange={setDraft} />
        </div>
      </fieldset>
      {problem && (
        <p className="kafka-problem" role="alert">
          {problemInWords(problem)}
        </p>
      )}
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
  const { file, messages, failure, notes } = captured;
  const footer = (
    <>
      <Button onClick={back}>Back</Button>
      <Button look="primary" disabled={messages === 0} onClick={() => close(file)}>
        Import it
      </Button>
    </>
  );
  return (
    <Dialog title="Import from Kafka" width={560} className="kafka" footer={footer}>
      <p role="status" title={file}>
        {describeCaptured(captured, fileName(file))}
        {messages === 0 && ' Go back to try a wider range.'}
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
