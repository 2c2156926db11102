import type { ReactNode } from 'react';
import { setMode, useView } from '../state/view';
import { Segments } from '../ui/Select';
import { MODE_KEY, MODE_TITLES } from './modes';

export function ModeSwitch(): ReactNode {
  const mode = useView((view) => view.mode);
  return (
    <div className="shell-modes" title={`The canvas, the timeline, or both (${MODE_KEY})`}>
      <Segments label="Mode" options={MODE_TITLES} value={mode} onChoose={setMode} />
      <kbd aria-hidden>{MODE_KEY}</kbd>
      {/* The key and other panels change it while the focus is elsewhere. */}
      <span className="visually-hidden" aria-live="polite">
        {`${MODE_TITLES[mode]} mode`}
      </span>
    </div>
  );
}
