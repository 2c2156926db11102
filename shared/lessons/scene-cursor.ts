import { plainText } from '../base/sentence';
import { explain } from '../insight/why';
import { narrate } from '../query/narration';
import type { Cursor } from '../query/replay/cursor';
import type { Run } from '../trace/reader/run';
import type { Scene } from './lesson';

/** Where a scene puts the cursor. Undefined if no frame says what it looks for. */
export function sceneCursor(run: Run, { at, pick }: Pick<Scene, 'at' | 'pick'>): Cursor | undefined {
  for (let frame = at === undefined ? run.frames.last : 0; frame <= run.frames.last; frame++) {
    if (at === undefined || plainText(narrate(run, frame)).includes(at))
      return { frame, mark: pick ? explain(run, { frame })?.mark : undefined };
  }
  return undefined;
}
