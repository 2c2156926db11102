import { create } from 'zustand';
import { SECOND } from '../../shared/base/duration';
import type { Landmark } from '../../shared/query/replay/landmarks';
import type { Overview } from '../../shared/query/replay/overview';
import { ask } from '../state/query';
import { seek, useRun } from '../state/run';
import { useView } from '../state/view';
import { tell } from '../ui/Toasts';

/** A multiple of real time, or one frame after another at a pace for reading. */
export type Speed = number | 'frames';

export const SPEEDS: readonly Speed[] = ['frames', 1, 10, 60, 600, 3600, 86_400];

const READING_PACE = 1200;
/** Until the user chooses a speed, it is the slowest that plays the whole run in this time. */
const WHOLE_RUN = 60 * SECOND;

export const usePlayback = create<{ playing: boolean; chosen?: Speed }>(() => ({ playing: false }));

export function speedFor({ from, to }: Overview, chosen: Speed | undefined): Speed {
  if (chosen !== undefined || to === from) return chosen ?? 'frames';
  return SPEEDS.find((speed) => speed !== 'frames' && (to - from) / speed <= WHOLE_RUN) ?? SPEEDS.at(-1)!;
}

export function pause(): void {
  usePlayback.setState({ playing: false });
}

/** Moving the cursor by hand stops the playing, and lets go of what was picked so that Why follows the cursor. */
export function goTo(frame: number): void {
  pause();
  if (useView.getState().mark?.kind === 'record') useView.setState({ mark: undefined });
  seek(frame);
}

export function step(by: number): void {
  goTo(useView.getState().frame + by);
}

const NAMES: Record<Landmark, string> = {
  pane: 'pane',
  watermark: 'watermark',
  drop: 'dropped row',
  barrier: 'barrier',
  crash: 'crash',
};

export async function jumpTo(to: Landmark, direction: 1 | -1): Promise<void> {
  const { frame: from, watched } = useView.getState();
  const node = watched ?? useRun.getState().shown?.overview.focus ?? '';
  const frame = await ask('jump', { from, direction, to, node });
  if (frame === undefined) tell(`There is no ${direction > 0 ? 'later' : 'earlier'} ${NAMES[to]}.`);
  else goTo(frame);
}

let plays = 0;

export async function togglePlay(): Promise<void> {
  const lastFrame = useRun.getState().shown?.overview.lastFrame;
  if (usePlayback.getState().playing || lastFrame === undefined) return pause();
  goTo(useView.getState().frame % lastFrame || 0);
  usePlayback.setState({ playing: true });
  const play = ++plays;
  const isPlaying = (): boolean => play === plays && usePlayback.getState().playing;

  let [frame, clock, waited, before] = [-1, 0, READING_PACE, performance.now()];
  while (isPlaying()) {
    const now = await new Promise<number>(requestAnimationFrame);
    const overview = useRun.getState().shown?.overview;
    if (!overview || useView.getState().frame >= overview.lastFrame) return isPlaying() ? pause() : undefined;
    // Another panel may have moved the cursor.
    if (frame !== useView.getState().frame) {
      frame = useView.getState().frame;
      clock = (await ask('moment', frame))?.at ?? overview.from;
    }
    const elapsed = Math.max(0, Math.min(now - before, 100));
    const speed = speedFor(overview, usePlayback.getState().chosen);
    before = now;
    waited += elapsed;
    if (speed === 'frames' && waited < READING_PACE) continue;
    waited = 0;
    if (speed !== 'frames') clock += elapsed * speed;
    const next = speed === 'frames' ? frame + 1 : Math.max(frame, (await ask('frameAt', clock)) ?? frame);
    if (!isPlaying()) return;
    seek(next);
    if (speed !== 'frames') frame = next;
  }
}
