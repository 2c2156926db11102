import type { Pipeline } from '../schema/pipeline';

export interface EarlierAttempt {
  pipeline: Pipeline;
  /** When it was replaced, in epoch milliseconds. */
  at: number;
}

export interface LessonProgress {
  /** The step of the gist that was last shown. */
  step: number;
  /** The titles of the challenges that have passed. */
  solved: string[];
  /** By a challenge's title, the reader's attempt. */
  work: Record<string, Pipeline>;
  /** By a challenge's title, the attempts that Reset or another attempt replaced, the latest first. */
  earlier: Record<string, EarlierAttempt[]>;
}

/** By lesson id. */
export type CourseProgress = Record<string, Partial<LessonProgress> | undefined>;

/** One thing that the reader did. Windows send these, never the whole, so that none undoes another's. */
export type ProgressNote = { lesson: string } & (
  | { step: number }
  | { solved: string }
  | { challenge: string; earlier: EarlierAttempt }
  /** `basis` is the kept attempt that this one grew from. If another is kept by now, that one stays. */
  | { challenge: string; attempt: Pipeline; basis: Pipeline | undefined }
);

export function progressIn(course: CourseProgress, lesson: string): LessonProgress {
  return { step: 0, solved: [], work: {}, earlier: {}, ...course[lesson] };
}

export function isSameAttempt(a: Pipeline | undefined, b: Pipeline | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function withNote(course: CourseProgress, note: ProgressNote): CourseProgress {
  const progress = progressIn(course, note.lesson);
  if ('step' in note) progress.step = note.step;
  else if ('solved' in note) progress.solved = [...new Set([...progress.solved, note.solved])];
  else if ('earlier' in note) {
    const others = (progress.earlier[note.challenge] ?? []).filter(
      ({ pipeline }) => !isSameAttempt(pipeline, note.earlier.pipeline),
    );
    progress.earlier = { ...progress.earlier, [note.challenge]: [note.earlier, ...others] };
  } else if (isSameAttempt(progress.work[note.challenge], note.basis))
    progress.work = { ...progress.work, [note.challenge]: note.attempt };
  return { ...course, [note.lesson]: progress };
}
