import { ask } from '../state/query';
import { hasCurrentRun } from '../state/run';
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
    enabled: hasCurrentRun,
    run: crashHere,
  },
  {
    id: 'open-checkpoint',
    title: 'Open the latest checkpoint',
    group: 'Replay',
    keys: 'C',
    enabled: hasCurrentRun,
    run: openCheckpoint,
  },
  {
    id: 'crash-test',
    title: 'Crash everywhere…',
    group: 'Analyse',
    enabled: hasCurrentRun,
    run: showCrashTest,
  },
];
