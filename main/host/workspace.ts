import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isRow, type Value } from '../../shared/base/values';
import type { Pipeline } from '../../shared/schema/pipeline';
import { withNote, type CourseProgress, type ProgressNote } from '../../shared/protocol/lesson-progress';
import { Store } from './store';
import { Turns } from './turns';

const RECENT_FILES = 'recent-files';
const MAX_RECENT_FILES = 10;
const LESSONS = 'lessons';

export interface KeptDraft {
  pipeline: Pipeline;
  path?: string;
  /** Of the file's content when this work branched from it. */
  fingerprint?: string;
  /** The id of the process that wrote it. */
  process?: number;
}

/** What all windows of one process share, and what outlasts them. */
export class Workspace {
  readonly settings: Store<Value>;
  /** By the id of the window that wrote each. */
  readonly drafts: Store<KeptDraft>;
  /** The ids of open windows, whose drafts are not for others to take. */
  readonly openWindows = new Set<string>();
  /** A save looks at the file and then writes it, and no other may come between. */
  readonly saves = new Turns();
  /** The file that a new window shows: the one asked for, then the one last worked on. */
  current: string | undefined;
  /** By a file that was asked for, the `--table` options that came with it. */
  readonly tables = new Map<string, readonly string[]>();
  onRecentFiles: (() => void) | undefined;

  constructor(
    readonly home: string,
    asked?: string,
    tables: readonly string[] = [],
  ) {
    this.settings = new Store(join(home, 'settings'));
    this.drafts = new Store(join(home, 'drafts'));
    this.current = asked === undefined ? undefined : resolve(asked);
    if (this.current) this.tables.set(this.current, tables);
  }

  async recentFiles(): Promise<string[]> {
    return pathsIn(await this.settings.read(RECENT_FILES)).filter((path) => existsSync(path));
  }

  async noteOpened(path: string): Promise<void> {
    this.current = path;
    await this.settings
      .update(RECENT_FILES, (kept) => [...new Set([path, ...pathsIn(kept)])].slice(0, MAX_RECENT_FILES))
      // A home folder that cannot be written must not stop a file from opening.
      .catch(() => {});
    this.onRecentFiles?.();
  }

  async lessonProgress(note?: ProgressNote): Promise<CourseProgress> {
    if (note) {
      await this.settings.update(
        LESSONS,
        (kept) => ({ version: 1, lessons: withNote(courseIn(kept), note) }) as unknown as Value,
      );
    }
    return courseIn(await this.settings.read(LESSONS));
  }

  async settled(): Promise<void> {
    await Promise.all([this.saves.settled(), this.settings.settled(), this.drafts.settled()]);
  }
}

function courseIn(kept: Value | undefined): CourseProgress {
  return isRow(kept) && isRow(kept.lessons) ? (kept.lessons as CourseProgress) : {};
}

function pathsIn(kept: Value | undefined): string[] {
  return Array.isArray(kept) ? kept.filter((path) => typeof path === 'string') : [];
}
