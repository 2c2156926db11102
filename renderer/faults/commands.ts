import { ask } from '../state/query';
import { isStale, useRun } from '../state/run';
import { pick, useView } from '../state/view';
import type { Command } from '../ui/command';
import { tell } from '../ui/Toasts';
import { crashHere } from './crashing';
import { showCrashTest } from './CrashTestDialog';

const canCrash = (): boolean => useRun.getState().shown !== undefined && !isStale(useRun.getState());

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
    enabled: canCrash,
    run: () => crashHere(),
  },
  {
    id: 'open-checkpoint',
    title: 'Open the latest checkpoint',
    group: 'Replay',
    keys: 'C',
    enabled: canCrash,
    run: openCheckpoint,
  },
  {
    id: 'crash-test',
    title: 'Crash everywhere…',
    group: 'Analyse',
    enabled: canCrash,
    run: () => showCrashTest(),
  },
];
