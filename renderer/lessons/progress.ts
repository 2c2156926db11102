import { create } from 'zustand';
import type { Lesson } from '../../shared/lessons/lesson';
import {
  progressIn,
  type CourseProgress,
  type LessonProgress,
  type ProgressNote,
} from '../../shared/protocol/lesson-progress';
import { host } from '../state/host';

/** As the host last told it. Other windows add to it too. */
export const useProgress = create<{ course: CourseProgress }>(() => ({ course: {} }));

/** Tells the host what the reader did, if anything, and hears what it has from every window. */
export async function syncProgress(note?: ProgressNote): Promise<void> {
  useProgress.setState({ course: await host.lessonProgress(note) });
}

export function progressOf({ id }: Lesson, { course } = useProgress.getState()): LessonProgress {
  return progressIn(course, id);
}
