import { create } from 'zustand';
import { isRow, type Value } from '../../shared/base/values';
import type { Lesson } from '../../shared/lessons/lesson';
import { valueAt } from '../../shared/model/edits';
import type { Pipeline } from '../../shared/model/pipeline';
import { host } from '../state/host';
import { latestOnly } from '../state/query';

const SETTING = 'lessons';

export interface LessonProgress {
  /** The step of the gist that was last shown. */
  step: number;
  /** The titles of the challenges that have passed. */
  solved: string[];
  /** By a challenge's title, the reader's pipeline. */
  work: Record<string, Pipeline>;
}

const FRESH: LessonProgress = { step: 0, solved: [], work: {} };

/** By lesson id. It is kept with a `version`, so that a later format can tell. */
export const useProgress = create<{ lessons: Record<string, LessonProgress | undefined> }>(() => ({
  lessons: {},
}));

const enqueue = latestOnly();
let loading: Promise<void> | undefined;

export function loadProgress(): Promise<void> {
  return (loading ??= host.readSetting(SETTING).then((kept) => {
    const lessons = valueAt(kept, ['lessons']);
    if (isRow(lessons))
      useProgress.setState({ lessons: lessons as unknown as Record<string, LessonProgress> });
  }));
}

export function progressOf({ id }: Lesson, { lessons } = useProgress.getState()): LessonProgress {
  return { ...FRESH, ...lessons[id] };
}

export function noteProgress(lesson: Lesson, change: Partial<LessonProgress>): void {
  useProgress.setState(({ lessons }) => ({
    lessons: { ...lessons, [lesson.id]: { ...progressOf(lesson), ...change } },
  }));
  enqueue(() => host.writeSetting(SETTING, { version: 1, ...useProgress.getState() } as unknown as Value));
}
