import { z } from 'zod';
import { checkPipeline } from '../../shared/graph/check';
import { lackOf } from '../canvas/next-step';
import { acrossReload } from '../state/across-reload';
import { useDocument } from '../state/document';
import { forDocument } from '../state/remembered';
import { MODES, setMode, useView, type Mode } from '../state/view';
import type { Command } from '../ui/command';

export const MODE_TITLES: Record<Mode, string> = { design: 'Design', split: 'Split', replay: 'Replay' };
export const MODE_KEY = 'M';

const MODE = forDocument('mode', z.enum(MODES));

/** The one that it was left in. One that is unfinished opens in Design, and never without its canvas. */
function modeToOpenIn(): Mode {
  const { pipeline } = useDocument.getState();
  const left = MODE.get();
  // A script is finished in its own panel, which every mode has.
  if (pipeline.script !== undefined || !lackOf(pipeline, checkPipeline(pipeline).problems))
    return left ?? 'split';
  return left === 'split' ? left : 'design';
}

/** From now on each document opens in its own mode. Call it after `recall`. */
export function followMode(): void {
  let opening = false;
  // A reload must not end Design because the pipeline has been finished meanwhile.
  let wasDesigning = acrossReload(
    'designing',
    () => useView.getState().mode === 'design' && useDocument.getState().pipeline.nodes.length > 0,
  );
  useDocument.subscribe((now, before) => {
    if (now.opening === before.opening) return;
    opening = true;
    setMode(wasDesigning ? 'design' : modeToOpenIn());
    [opening, wasDesigning] = [false, false];
  });
  useView.subscribe(({ mode }, before) => (mode === before.mode || opening ? undefined : MODE.set(mode)));
}

const turn = (by: number) => (): void =>
  setMode(MODES.at((MODES.indexOf(useView.getState().mode) + by) % MODES.length)!);

export const commands: Command[] = [
  ...MODES.map((mode): Command => ({
    id: `mode-${mode}`,
    title: `Switch to ${MODE_TITLES[mode]}`,
    group: 'View',
    run: () => setMode(mode),
  })),
  { id: 'next-mode', title: 'Next mode', group: 'View', keys: MODE_KEY, run: turn(1) },
  { id: 'previous-mode', title: 'Previous mode', group: 'View', keys: `Shift+${MODE_KEY}`, run: turn(-1) },
];
