import { X, Zap } from 'lucide-react';
import { useMemo, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import type { Landmark } from '../../shared/query/replay/landmarks';
import { SKIP, useQuery } from '../state/query';
import { useWatched } from '../state/run';
import { useView } from '../state/view';
import { useSize } from '../ui/use-size';
import { goTo, jumpTo } from './playback';

/** In pixels: a stretch this long has one landmark of a kind at most. */
const SLOT = 9;
/** Half the width that each kind takes. Where two would touch, the one named first stays. */
const REACH: Partial<Record<Landmark, number>> = { crash: 6, drop: 4.5, pane: 1.5, barrier: 1.5 };

function withRoom<Mark extends { kind: Landmark; frame: number }>(
  marks: readonly Mark[],
  pixelsPerFrame: number,
): Mark[] {
  const kept: Mark[] = [];
  const touch = (a: Mark, b: Mark): boolean =>
    Math.abs(a.frame - b.frame) * pixelsPerFrame < REACH[a.kind]! + REACH[b.kind]!;
  for (const kind of Object.keys(REACH))
    for (const mark of marks)
      if (mark.kind === kind && !kept.some((other) => touch(mark, other))) kept.push(mark);
  return kept;
}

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
  const shown = useMemo(
    () => withRoom(landmarks ?? [], width / Math.max(1, lastFrame)),
    [landmarks, width, lastFrame],
  );
  const share = (of: number): string => `${(100 * of) / Math.max(1, lastFrame)}%`;
  return (
    <div className="transport-scrubber">
      <div className="transport-landmarks" ref={ref} aria-hidden>
        {shown.map(({ kind, frame: at }) => (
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
