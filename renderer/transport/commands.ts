import type { Landmark } from '../../shared/query/replay/landmarks';
import { hasRun } from '../state/run';
import type { Command } from '../ui/command';
import { goTo, jumpTo, step, togglePlay } from './playback';

function replay(id: string, title: string, keys: string | undefined, run: () => unknown): Command {
  return { id, title, keys, run, group: 'Replay', enabled: hasRun };
}

export const JUMPS: readonly { to: Landmark; name: string; next: string; previous: string }[] = [
  { to: 'pane', name: 'pane', next: 'Shift+ArrowRight', previous: 'Shift+ArrowLeft' },
  { to: 'watermark', name: 'watermark', next: 'W', previous: 'Shift+W' },
  { to: 'drop', name: 'dropped row', next: 'D', previous: 'Shift+D' },
  { to: 'barrier', name: 'barrier', next: 'B', previous: 'Shift+B' },
];

export const commands: Command[] = [
  replay('play', 'Play or pause', 'Space', togglePlay),
  replay('step-forward', 'Step forward', 'ArrowRight', () => step(1)),
  replay('step-back', 'Step back', 'ArrowLeft', () => step(-1)),
  replay('first-frame', 'Go to the first frame', 'Home', () => goTo(0)),
  replay('last-frame', 'Go to the last frame', 'End', () => goTo(Infinity)),
  ...JUMPS.flatMap(({ to, name, next, previous }) => [
    replay(`next-${to}`, `Next ${name}`, next, () => jumpTo(to, 1)),
    replay(`previous-${to}`, `Previous ${name}`, previous, () => jumpTo(to, -1)),
  ]),
];
