import { ArrowLeft, BookA, Check, X } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { Lesson } from '../../shared/lessons/lesson';
import { IconButton } from '../ui/Button';
import { TabbedPanel } from '../ui/TabbedPanel';
import { COURSE } from './course';
import { Gist } from './Gist';
import { showGlossary } from './Glossary';
import { LessonMap } from './LessonMap';
import { progressOf, useProgress } from './progress';
import { Questions } from './Questions';
import { Sandbox } from './Sandbox';
import { openCourse, openLesson, useLesson, type LessonView } from './stage';

const TITLES: Record<LessonView, string> = {
  gist: 'Gist',
  map: 'Map',
  questions: 'Questions',
  sandbox: 'Sandbox',
};
const VIEWS: Record<LessonView, ComponentType<{ lesson: Lesson }>> = {
  gist: Gist,
  map: LessonMap,
  questions: Questions,
  sandbox: Sandbox,
};

/** The course, or one lesson of it, beside the real canvas. */
export function LessonPanel(): ReactNode {
  const { lesson, view } = useLesson();
  const View = VIEWS[view];
  return (
    <section className="lesson" aria-label="Lesson">
      <div className="row lesson-head">
        {lesson && <IconButton icon={ArrowLeft} label="All lessons" onClick={() => void openCourse()} />}
        <h2 className="grow truncate">
          {lesson ? `${COURSE.indexOf(lesson) + 1}. ${lesson.title}` : 'Lessons'}
        </h2>
        <IconButton icon={BookA} label="Glossary" onClick={() => void showGlossary()} />
        <IconButton icon={X} label="Close the lessons" onClick={() => useLesson.setState({ open: false })} />
      </div>
      {lesson ? (
        <TabbedPanel
          label="Views of the lesson"
          titles={TITLES}
          shown={view}
          onShow={(next) => useLesson.setState({ view: next })}
        >
          <View key={lesson.id} lesson={lesson} />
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
