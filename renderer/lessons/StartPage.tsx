import { BookOpen, ChevronRight, CodeXml, FilePlus, Workflow } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { Pipeline } from '../../shared/schema/pipeline';
import { replaceDocument } from '../files/gate';
import { startFromEvents, startFromKafka } from '../import/importing';
import { chooseScript, newScript, openScript } from '../sql/opening';
import { isScript } from '../sql/script-text';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { COURSE } from './course';
import { openCourse } from './stage';
import './lessons.css';

const EXAMPLES = Object.values(
  import.meta.glob<Pipeline>('../../examples/*.tidemark.json', { eager: true, import: 'default' }),
);

export function showStartPage(): Promise<void> {
  return openDialog((close) => (
    <Dialog title="Start" width={840}>
      <StartPage onLeave={close} />
    </Dialog>
  ));
}

/** The four ways in. */
export function StartPage({ onLeave }: { onLeave?: () => void }): ReactNode {
  const go = (act: () => Promise<unknown>) => (): void => {
    onLeave?.();
    void act();
  };
  // The canvas takes a pasted script itself, but not from under a dialog.
  useEffect(() => {
    if (!onLeave) return undefined;
    const take = (event: ClipboardEvent): void => {
      const text = event.clipboardData?.getData('text/plain') ?? '';
      if (!isScript(text)) return;
      event.preventDefault();
      onLeave();
      void openScript(text);
    };
    addEventListener('paste', take);
    return () => removeEventListener('paste', take);
  }, [onLeave]);
  return (
    <div className="start">
      <section className="card stack">
        <FilePlus aria-hidden />
        <h3>Open my data</h3>
        <p>
          Drop a dump of your topic anywhere on this window: kcat output, JSON, CSV, Parquet or Avro. See
          which rows are lost, and why.
        </p>
        <div className="row start-choices">
          <Button look="primary" onClick={go(startFromEvents)}>
            Choose a file…
          </Button>
          <Button onClick={go(startFromKafka)}>From Kafka…</Button>
        </div>
      </section>
      <section className="card stack">
        <CodeXml aria-hidden />
        <h3>Open my SQL</h3>
        <p>
          Paste a Flink SQL job here, or drop its file. It runs at once, on made-up rows until you give it a
          dump.
        </p>
        <div className="row start-choices">
          <Button onClick={go(chooseScript)}>Open a script…</Button>
          <Button onClick={go(newScript)}>Write one</Button>
        </div>
      </section>
      <section className="card stack start-examples">
        <Workflow aria-hidden />
        <h3>Start from an example</h3>
        {EXAMPLES.map((pipeline) => (
          <button
            key={pipeline.name}
            type="button"
            className="pressable row"
            title={String(pipeline.description)}
            onClick={go(() => replaceDocument({ pipeline, unsaved: false }))}
          >
            <span className="grow">{pipeline.name}</span>
            <ChevronRight aria-hidden />
          </button>
        ))}
      </section>
      <section className="card start-learn">
        <BookOpen aria-hidden />
        <h3>Learn</h3>
        <p>
          {COURSE.length} short lessons, from the two clocks to tables and SQL. Each runs on this canvas, and
          you get to break it.
        </p>
        <Button onClick={go(openCourse)}>Open the lessons</Button>
      </section>
    </div>
  );
}
