import { X, Zap } from 'lucide-react';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import { SKIP, useQuery } from '../state/query';
import { useWatched } from '../state/run';
import { useView } from '../state/view';
import { useSize } from '../ui/use-size';
import { goTo, jumpTo } from './playback';

/** In pixels: no two landmarks of a kind stand closer. */
const SLOT = 9;

function onKeyDown(event: KeyboardEvent): void {
  if (!event.shiftKey || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
  event.preventDefault();
  void jumpTo('pane', event.key === 'ArrowRight' ? 1 : -1);
}

export function Scrubber({ lastFrame, valueText }: { lastFrame: number; valueText: string }): ReactNode {
  const frame = useView((view) => view.frame);
  const node = useWatched();
  const [ref, { width }] = useSize();
  const landmarks = useQuery(
    'landmarks',
    node === undefined ? SKIP : { node, slots: Math.floor(width / SLOT) },
  );
  const share = (of: number): string => `${(100 * of) / Math.max(1, lastFrame)}%`;
  return (
    <div className="transport-scrubber">
      <div className="transport-landmarks" ref={ref} aria-hidden>
        {landmarks?.map(({ kind, frame: at }) => (
          <span
            key={`${kind} ${at}`}
            className={`transport-${kind}`}
            data-ahead={at > frame}
            style={{ left: share(at) }}
          >
            {kind === 'drop' && <X />}
            {kind === 'crash' && <Zap />}
          </span>
        ))}
      </div>
      <input
        type="range"
        aria-label="Frame"
        aria-valuemin={0}
        aria-valuemax={lastFrame}
        aria-valuenow={frame}
        aria-valuetext={valueText}
        min={0}
        max={lastFrame}
        value={frame}
        style={{ '--played': share(frame) } as CSSProperties}
        onChange={(event) => goTo(event.target.valueAsNumber)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
