import { useMemo, useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatSpan, type TimeStyle } from '../../shared/base/time-text';
import type { Strip as Counts } from '../../shared/query/timeline/strip';
import { lengthOfRange, type Range } from '../../shared/query/timeline/viewport';
import { ask, SKIP, useQuery } from '../state/query';
import { useView } from '../state/view';
import { goTo } from '../transport/playback';
import { useSize } from '../ui/use-size';
import { clamp } from './geometry';
import { keptWithin, shifted } from './zoom';

/** In pixels. */
const [SLOT, HEIGHT, NARROWEST, EDGE] = [3, 24, 8, 5];

interface StripProps {
  node: string;
  /** The processing times of the whole run, and of what is in view. */
  whole: Range;
  shown: Range;
  isZoomed: boolean;
  onShow: (processing: Range) => void;
  /** The cursor's processing time. */
  at: number;
  style: TimeStyle;
  /** The id of what it scrolls. */
  controls: string;
}

function pathsOf({ rows, late, lost, crashes }: Counts): Record<keyof Counts, string> {
  // A replay after a crash is a burst that would flatten all the rest.
  const busy = rows.filter(Boolean).sort((a, b) => a - b);
  const most = busy[Math.floor(busy.length * 0.97)] ?? 1;
  const bars = (counts: number[], shape: (count: number) => string): string =>
    counts
      .map((count, slot) => (count > 0 ? `M${slot * SLOT} ${shape(count)}h${SLOT}V${HEIGHT}z` : ''))
      .join('');
  const ticks = (counts: number[], height: number): string =>
    counts.map((count, slot) => (count > 0 ? `M${slot * SLOT} 1h2v${height}h-2z` : '')).join('');
  return {
    rows: bars(rows, (count) => `${HEIGHT}v${-Math.max(1.5, 15 * Math.sqrt(Math.min(1, count / most)))}`),
    late: ticks(late, 6),
    lost: ticks(lost, 6),
    crashes: ticks(crashes, HEIGHT),
  };
}

/**
 * The whole run, with the stretch in view. A drag moves that stretch or one of its ends, or marks a new one.
 * A click takes the cursor there.
 */
export function Strip({ node, whole, shown, isZoomed, onShow, at, style, controls }: StripProps): ReactNode {
  const [ref, { width }] = useSize();
  const key = useView((view) => view.key);
  const slots = Math.floor(width / SLOT);
  const counts = useQuery('strip', slots > 0 ? { node, key, processing: whole, slots } : SKIP);
  const paths = useMemo(() => counts && pathsOf(counts), [counts]);
  const perPixel = lengthOfRange(whole) / Math.max(1, slots * SLOT);
  const xOf = (time: number): number => clamp((time - whole[0]) / perPixel, 0, width);
  const size = Math.max(NARROWEST, xOf(shown[1]) - xOf(shown[0]));
  const left = clamp((xOf(shown[0]) + xOf(shown[1]) - size) / 2, 0, width - size);

  const drag = useRef<{ from: number; moved: boolean; stretchTo: (time: number) => Range }>(undefined);
  const xAt = ({ clientX, currentTarget }: PointerEvent): number =>
    clientX - currentTarget.getBoundingClientRect().left;
  const timeAt = (x: number): number => clamp(whole[0] + x * perPixel, ...whole);

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    const x = xAt(event);
    const nearEnd =
      isZoomed && size > 4 * EDGE ? [left, left + size].findIndex((end) => Math.abs(end - x) <= EDGE) : -1;
    const anchor = nearEnd < 0 ? timeAt(x) : shown[1 - nearEnd]!;
    const moves = isZoomed && nearEnd < 0 && x >= left - 2 && x <= left + size + 2;
    const stretchTo = (time: number): Range =>
      moves
        ? keptWithin(shifted(shown, time - anchor), whole)
        : [Math.min(anchor, time), Math.max(anchor, time)];
    drag.current = { from: x, moved: false, stretchTo };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerEvent): void {
    if (drag.current && (drag.current.moved ||= Math.abs(xAt(event) - drag.current.from) > 3))
      onShow(drag.current.stretchTo(timeAt(xAt(event))));
  }

  function onPointerUp(event: PointerEvent): void {
    if (drag.current?.moved === false)
      void ask('frameAt', timeAt(xAt(event))).then((frame) => goTo(frame ?? 0));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const length = lengthOfRange(shown);
    const moves: Record<string, number> = {
      ArrowLeft: -length / 4,
      ArrowRight: length / 4,
      PageUp: -length,
      PageDown: length,
    };
    const by = moves[event.key];
    if (by === undefined || !isZoomed) return;
    event.preventDefault();
    onShow(keptWithin(shifted(shown, by), whole));
  }

  const free = lengthOfRange(whole) - lengthOfRange(shown);
  const [from, to] = keptWithin(shown, whole);
  return (
    <div
      ref={ref}
      className="timeline-strip"
      role="scrollbar"
      tabIndex={0}
      aria-label="Overview of the run"
      aria-orientation="horizontal"
      aria-controls={controls}
      aria-valuenow={free > 0 ? Math.round((100 * (from - whole[0])) / free) : 0}
      aria-valuetext={formatSpan(Math.round(from), Math.round(to), style)}
      title="The whole run. Drag to choose a stretch of it, or click to go there."
      // A click must leave the arrows to the replay.
      onMouseDown={(event) => event.preventDefault()}
      onLostPointerCapture={() => (drag.current = undefined)}
      {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
    >
      <svg width={width} height={HEIGHT} aria-hidden>
        {Object.entries(paths ?? {}).map(([name, path]) => (
          <path key={name} data-of={name} d={path} />
        ))}
        {isZoomed && (
          <>
            <path
              data-of="outside"
              d={`M0 0H${left}v${HEIGHT}H0zM${left + size} 0H${width}v${HEIGHT}H${left + size}z`}
            />
            <rect
              className="timeline-stretch"
              x={left + 0.75}
              y={0.75}
              width={size - 1.5}
              height={HEIGHT - 1.5}
              rx={3}
            />
          </>
        )}
        <path data-of="cursor" d={`M${xOf(at) - 0.75} 0h1.5v${HEIGHT}h-1.5z`} />
      </svg>
    </div>
  );
}
