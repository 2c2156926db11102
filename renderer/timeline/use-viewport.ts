import { useState } from 'react';
import { SECOND } from '../../shared/base/duration';
import type { Explanation } from '../../shared/insight/why/explanation';
import type { Range, Viewport } from '../../shared/query/timeline/viewport';
interface View {
  viewport?: Viewport;
  /** Undefined goes back to the whole run. */
  setViewport: (viewport: Viewport | undefined) => void;
}

/** What the user has zoomed to, else `whole`. It moves along when the cursor leaves it. */
export function useViewport(whole: Viewport | undefined, cursorAt: number | undefined): View {
  const [chosen, setViewport] = useState<Viewport>();
  const [followed, setFollowed] = useState(cursorAt);
  if (cursorAt !== followed) {
    setFollowed(cursorAt);
    if (
      chosen &&
      cursorAt !== undefined &&
      (cursorAt < chosen.processing[0] || cursorAt > chosen.processing[1])
    ) {
      const by = cursorAt - (chosen.processing[0] + chosen.processing[1]) / 2;
      const moved = ([from, to]: Range): Range => [from + by, to + by];
      setViewport({ event: moved(chosen.event), processing: moved(chosen.processing) });
    }
  }
  return { viewport: chosen ?? whole, setViewport };
}

/** A view of the causes of something, with room around them. */
export function viewAround({ causes }: Explanation): Viewport | undefined {
  const spots = causes.flatMap(({ callout }) => callout ?? []);
  if (spots.length === 0) return undefined;
  const [times, ats] = [spots.map(({ time }) => time), spots.map(({ at }) => at)];
  const margin = Math.max(
    SECOND,
    Math.max(...times) - Math.min(...times),
    Math.max(...ats) - Math.min(...ats),
  );
  const around = (values: number[]): Range => [Math.min(...values) - margin, Math.max(...values) + margin];
  return { event: around(times), processing: around(ats) };
}
