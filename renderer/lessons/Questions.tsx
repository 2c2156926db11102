import { Eye, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { shownText, type Lesson } from '../../shared/lessons/lesson';
import { Button } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Section } from '../ui/Text';
import { ReadAloud } from './ReadAloud';
import { visit } from './stage';

const bringIntoView = (answer: Element | null): void => answer?.scrollIntoView({ block: 'nearest' });

/** From easy to hard. Each answer stays hidden until it is asked for, and comes with its run. */
export function Questions({ lesson }: { lesson: Lesson }): ReactNode {
  const [revealed, setRevealed] = useState<number[]>([]);
  return lesson.questions.map(({ ask: question, text }, index) => {
    const shown = revealed.includes(index);
    const show = async (): Promise<void> => {
      if (await visit(lesson, { view: 'questions', question: index })) setRevealed((now) => [...now, index]);
    };
    return (
      <Section key={question}>
        <h2 className="lesson-text tone-strong">
          {index + 1}. {shownText(question)}
        </h2>
        {shown && (
          <p className="lesson-text" ref={bringIntoView}>
            <Glossed text={shownText(text)} />
          </p>
        )}
        <div className="row">
          <Button icon={shown ? Play : Eye} onClick={() => void show()}>
            {shown ? 'Show its run' : 'Show the answer'}
          </Button>
          <ReadAloud text={shownText(shown ? text : question)} />
        </div>
      </Section>
    );
  });
}
