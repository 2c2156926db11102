import { ask } from '../state/query';
import { hasFreshRun } from '../state/run';
import { pick, useView } from '../state/view';
import type { Command } from '../ui/command';
import { tell } from '../ui/Toasts';
import { crashHere } from './crashing';
import { showCrashTest } from './CrashTestDialog';

async function openCheckpoint(): Promise<void> {
  const page = await ask('checkpoints', { frame: useView.getState().frame, offset: 0, limit: 0 });
  if (page?.total) pick({ kind: 'checkpoint', checkpoint: Math.max(0, page.latest) });
  else tell('This run takes no checkpoints. Set "Checkpoint every" in the settings of the run.');
}

export const commands: Command[] = [
  {
    id: 'crash-here',
    title: 'Crash here',
    group: 'Replay',
    keys: 'X',
    enabled: hasFreshRun,
    run: crashHere,
  },
  {
    id: 'open-checkpoint',
    title: 'Open the latest checkpoint',
    group: 'Replay',
    keys: 'C',
    enabled: hasFreshRun,
    run: openCheckpoint,
  },
  {
    id: 'crash-test',
    title: 'Crash everywhere…',
    group: 'Analyse',
    enabled: hasFreshRun,
    run: showCrashTest,
  },
];
