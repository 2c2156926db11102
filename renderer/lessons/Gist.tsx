import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { shownText, type Lesson } from '../../shared/lessons/lesson';
import { Button } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Section } from '../ui/Text';
import type { PlaceIn } from './place';
import { ReadAloud } from './ReadAloud';
import { openView, visit } from './stage';

interface GistProps {
  lesson: Lesson;
  place: PlaceIn<'gist'>;
}

export function Gist({ lesson, place }: GistProps): ReactNode {
  const go = (step: number): void => void visit(lesson, { view: 'gist', step });
  const isLast = place.step === lesson.gist.length - 1;
  return (
    <>
      <GistStep key={place.step} lesson={lesson} place={place} />
      <div className="row lesson-foot">
        <Button icon={ChevronLeft} disabled={place.step === 0} onClick={() => go(place.step - 1)}>
          Back
        </Button>
        <span className="grow" />
        <Button
          look="primary"
          onClick={() => (isLast ? void openView(lesson, 'sandbox') : go(place.step + 1))}
        >
          {isLast ? 'Take the challenge' : 'Next'}
        </Button>
      </div>
    </>
  );
}

function GistStep({ lesson, place }: GistProps): ReactNode {
  const { step: index, guess } = place;
  const { text, table, predict } = lesson.gist[index]!;
  const asking = predict !== undefined && guess === undefined;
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
              onClick={() => void visit(lesson, { ...place, guess: each })}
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
