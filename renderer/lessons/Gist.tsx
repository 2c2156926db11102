import { ChevronLeft } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { pipelineOf, shownText, type Lesson } from '../../shared/lessons/lesson';
import { Button } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Section } from '../ui/Text';
import { noteProgress, progressOf } from './progress';
import { ReadAloud } from './ReadAloud';
import { stage, useLesson } from './stage';

export function Gist({ lesson }: { lesson: Lesson }): ReactNode {
  const [index, setIndex] = useState(Math.min(progressOf(lesson).step, lesson.gist.length - 1));
  const go = (step: number): void => {
    setIndex(step);
    noteProgress(lesson, { step });
  };
  const isLast = index === lesson.gist.length - 1;
  return (
    <>
      <GistStep key={index} lesson={lesson} index={index} />
      <div className="row lesson-foot">
        <Button icon={ChevronLeft} disabled={index === 0} onClick={() => go(index - 1)}>
          Back
        </Button>
        <span className="grow" />
        <Button
          look="primary"
          onClick={() => (isLast ? useLesson.setState({ view: 'sandbox' }) : go(index + 1))}
        >
          {isLast ? 'Take the challenge' : 'Next'}
        </Button>
      </div>
    </>
  );
}

function GistStep({ lesson, index }: { lesson: Lesson; index: number }): ReactNode {
  const { text, table, predict, scene: outcome } = lesson.gist[index]!;
  const [guess, setGuess] = useState<number>();
  const asking = predict !== undefined && guess === undefined;
  const scene = asking ? predict.scene : outcome;
  useEffect(() => void stage(pipelineOf(lesson, scene), scene), [lesson, scene]);
  return (
    <Section
      title={`${predict ? 'Predict, then step' : 'Step'} ${predict ? '· ' : ''}${index + 1} of ${lesson.gist.length}`}
      aside={<ReadAloud text={shownText(asking ? [predict.ask, ...predict.options].join('. ') : text)} />}
    >
      {predict && (
        <>
          <p className="lesson-text" data-asking={asking}>
            <Glossed text={shownText(predict.ask)} />
          </p>
          {predict.options.map((option, each) => (
            <button
              key={option}
              type="button"
              className="card lesson-option"
              disabled={!asking}
              data-verdict={
                asking ? undefined : each === predict.answer ? 'right' : each === guess ? 'wrong' : undefined
              }
              onClick={() => setGuess(each)}
            >
              {shownText(option)}
            </button>
          ))}
        </>
      )}
      <p className="lesson-text" aria-live="polite">
        {predict && !asking && (
          <b className={guess === predict.answer ? 'tone-on-time' : 'tone-late'}>
            {guess === predict.answer ? 'Right. ' : 'Not quite. '}
          </b>
        )}
        {!asking && <Glossed text={shownText(text)} />}
      </p>
      {table?.slice(1).map(([name, ...cells]) => (
        <dl key={name} className="facts small card">
          <dt className="tone-strong lesson-wide">{name}</dt>
          {cells.flatMap((cell, column) => [
            <dt key={column}>{table[0]![column + 1]}</dt>,
            <dd key={`${column} is`}>{cell}</dd>,
          ])}
        </dl>
      ))}
    </Section>
  );
}
