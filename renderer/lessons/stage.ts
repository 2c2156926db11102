import { create } from 'zustand';
import { pipelineOf, type Lesson, type Scene } from '../../shared/lessons/lesson';
import type { Pipeline } from '../../shared/model/pipeline';
import { mayLeave } from '../files/documents';
import { setDocument, useDocument } from '../state/document';
import { ask } from '../state/query';
import { settled } from '../state/run';
import { FRESH_VIEW, useView } from '../state/view';
import { pause } from '../transport/playback';
import { runCommand } from '../ui/command';
import { loadProgress } from './progress';

export type LessonView = 'gist' | 'map' | 'questions' | 'sandbox';

interface LessonState {
  /** Whether the side panel shows the course, and which lesson of it. */
  open: boolean;
  lesson?: Lesson;
  view: LessonView;
  /** The document's `opening` while a lesson's pipeline is on the canvas. */
  staged?: number;
}

export const useLesson = create<LessonState>(() => ({ open: false, view: 'gist' }));

export async function openCourse(): Promise<void> {
  await loadProgress();
  useLesson.setState({ open: true, lesson: undefined });
}

/** Whether the canvas holds a lesson's pipeline, which may be replaced without asking. */
export function isStaged(): boolean {
  const { opening, path } = useDocument.getState();
  return opening === useLesson.getState().staged && path === undefined;
}

export async function openLesson(lesson: Lesson): Promise<void> {
  if (!isStaged() && !(await mayLeave())) return;
  useLesson.setState({ lesson, view: 'gist', staged: useDocument.getState().opening + 1 });
  setDocument({ pipeline: pipelineOf(lesson, {}), unsaved: false });
}

let scenes = 0;

/** Puts a pipeline on the canvas, and moves the replay to what a scene talks about. */
export async function stage(
  pipeline: Pipeline,
  { at, pick: picks, watch, key, commands = [] }: Scene,
): Promise<void> {
  const scene = ++scenes;
  const isThere = isStaged() && JSON.stringify(pipeline) === JSON.stringify(useDocument.getState().pipeline);
  if (!isThere) {
    if (!isStaged() && !(await mayLeave())) return;
    setDocument({ pipeline, unsaved: false });
    useLesson.setState({ staged: useDocument.getState().opening });
  }
  pause();
  await settled();
  const cursor = await ask('sceneCursor', { at, pick: picks });
  if (scene !== scenes || !cursor) return;
  useView.setState({ ...FRESH_VIEW, ...cursor, watched: watch, key, tab: cursor.mark ? 'why' : 'state' });
  for (const command of commands) runCommand(command);
}
