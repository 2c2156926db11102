import { ArrowLeft, BookA, Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Lesson } from '../../shared/lessons/lesson';
import { useDocument } from '../state/document';
import { runsAlike } from '../state/run';
import { Button, IconButton } from '../ui/Button';
import { TabbedPanel } from '../ui/TabbedPanel';
import { OutOfDate } from '../ui/Text';
import { COURSE } from './course';
import { Gist } from './Gist';
import { showGlossary } from './Glossary';
import { LessonMap } from './LessonMap';
import { sceneAt, type LessonView, type Place } from './place';
import { progressOf, useProgress } from './progress';
import { Questions } from './Questions';
import { Sandbox } from './Sandbox';
import { closeCourse, openCourse, openLesson, openView, useLesson, visit } from './stage';

const TITLES: Record<LessonView, string> = {
  gist: 'Gist',
  map: 'Map',
  questions: 'Questions',
  sandbox: 'Sandbox',
};

function View({ lesson, place }: { lesson: Lesson; place: Place }): ReactNode {
  switch (place.view) {
    case 'gist':
      return <Gist lesson={lesson} place={place} />;
    case 'map':
      return <LessonMap lesson={lesson} />;
    case 'questions':
      return <Questions lesson={lesson} />;
    case 'sandbox':
      return <Sandbox lesson={lesson} place={place} />;
  }
}

/** The lesson's words are about its own pipeline, so they must not stand beside another in silence. */
function Elsewhere({ lesson, place }: { lesson: Lesson; place: Place }): ReactNode {
  const staged = useLesson((state) => state.staged);
  const gone = useDocument(({ opening }) => opening !== staged?.opening);
  const edited = useDocument(({ pipeline }) => !!staged && !runsAlike(pipeline, staged.pipeline));
  if (!sceneAt(lesson, place) || !(gone || (edited && place.view !== 'sandbox'))) return null;
  return (
    <OutOfDate action={<Button onClick={() => void visit(lesson, place)}>Put it back</Button>}>
      {gone ? 'Another pipeline is on the canvas.' : 'The pipeline was edited.'}
    </OutOfDate>
  );
}

/** The course, or one lesson of it, beside the real canvas. */
export function LessonPanel(): ReactNode {
  const shown = useLesson((state) => state.shown);
  const lesson = shown?.lesson;
  return (
    <section className="lesson" aria-label="Lesson">
      <div className="row lesson-head">
        {lesson && <IconButton icon={ArrowLeft} label="All lessons" onClick={() => void openCourse()} />}
        <h2 className="grow">{lesson ? `${COURSE.indexOf(lesson) + 1}. ${lesson.title}` : 'Lessons'}</h2>
        <IconButton icon={BookA} label="Glossary" onClick={() => void showGlossary()} />
        <IconButton icon={X} label="Close the lessons" onClick={closeCourse} />
      </div>
      {shown ? (
        <TabbedPanel
          label="Views of the lesson"
          titles={TITLES}
          shown={shown.place.view}
          manual
          onShow={(view) => void openView(shown.lesson, view)}
        >
          <Elsewhere {...shown} />
          <View key={shown.lesson.id} {...shown} />
        </TabbedPanel>
      ) : (
        <CourseList />
      )}
    </section>
  );
}

function CourseList(): ReactNode {
  const progress = useProgress();
  return (
    <ol className="lesson-list">
      {COURSE.map((lesson, index) => {
        const { step, solved } = progressOf(lesson, progress);
        const done = lesson.challenges.every(({ title }) => solved.includes(title));
        return (
          <li key={lesson.id}>
            <button type="button" className="pressable" onClick={() => void openLesson(lesson)}>
              <span className="lesson-number" data-state={done ? 'done' : step > 0 ? 'begun' : 'new'}>
                {done ? <Check aria-label="Solved" /> : index + 1}
              </span>
              <span>
                <b>{lesson.title}</b>
                <br />
                <span className="faint small">{lesson.summary}</span>
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
