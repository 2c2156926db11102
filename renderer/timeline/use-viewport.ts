import { useEffect, useEffectEvent, useMemo } from 'react';
import { z } from 'zod';
import type { Ticket } from '../../shared/protocol/host';
import type { Extent } from '../../shared/query/timeline/extent';
import type { Step } from '../../shared/query/timeline/step';
import { lengthOfRange, type View, type Viewport } from '../../shared/query/timeline/viewport';
import { useDocument } from '../state/document';
import { SKIP, useQuery } from '../state/query';
import { forDocument, useRemembered, type Remembered } from '../state/remembered';
import { useRun } from '../state/run';
import { following, isSound, keptWithin, type Zoom } from './zoom';

const range = z.tuple([z.number(), z.number()]).readonly();
export const chosenView = forDocument<View>('timeline view', z.enum(['two-clocks', 'delay']));

/** The view that the user chose for this document, else the one that says more. */
export const currentView = (): View =>
  chosenView.get() ?? useRun.getState().shown?.overview.view ?? 'two-clocks';
export const chooseView = chosenView.set;

export function useTimelineView(): View {
  useRemembered(chosenView);
  return useRun(currentView);
}

/** A plot's zoom, and the step that it last saw. Both outlast a visit to another tab. */
export class Framing {
  readonly zoom: Remembered<Zoom>;
  #last: { step: Step; run: Ticket | undefined; opening: number } | undefined;

  constructor(name: string) {
    this.zoom = forDocument(name, z.object({ processing: range, event: range.optional() }).refine(isSound));
  }

  /** Notes the cursor's step, and says whether the user went there. Neither opening a document nor a rerun is that. */
  advance(step: Step, run: Ticket | undefined): boolean {
    const [before, { opening }] = [this.#last, useDocument.getState()];
    this.#last = { step, run, opening };
    if (before?.opening !== opening) return false;
    return before.step.at !== step.at || (before.run === run && before.step.frame !== step.frame);
  }
}

interface Subject {
  extent: Extent | undefined;
  node: string | undefined;
  /** The run that the node is in; the shown one by default. */
  ticket?: Ticket;
  step: Step | undefined;
  /** The run that the step is of. */
  stepped?: Ticket;
}

interface Viewing {
  viewport?: Viewport;
  isZoomed: boolean;
  /** Undefined goes back to the whole run. */
  setZoom: (zoom: Zoom | undefined) => void;
}

/** What the user has zoomed to, else the whole run. It moves along when a step leaves it. */
export function useViewport(framing: Framing, { extent, node, ticket, step, stepped }: Subject): Viewing {
  const view = useTimelineView();
  const [stored, store] = useRemembered(framing.zoom);
  const whole = extent?.delays.processing;
  const showsRun = ({ processing: [from, to] }: Zoom): boolean => !!whole && from < whole[1] && to > whole[0];
  // What was kept may be of rows that the source no longer has.
  const zoom = stored && showsRun(stored) ? stored : undefined;
  const fits = view === 'two-clocks' && zoom && !zoom.event && node !== undefined;
  const fitted = useQuery('eventTimesIn', fits ? { node, processing: zoom.processing } : SKIP, ticket);

  const viewport = useMemo((): Viewport | undefined => {
    if (!extent || !zoom) return view === 'delay' ? extent?.delays : extent?.usual;
    if (view === 'delay') return { ...extent.delays, processing: zoom.processing };
    return { processing: zoom.processing, event: zoom.event ?? fitted ?? zoom.processing };
  }, [extent, zoom, view, fitted]);

  const follow = useEffectEvent((to: Step): void => {
    if (!framing.advance(to, stepped) || !zoom || !viewport) return;
    const { processing, event }: Zoom = viewport;
    const now = { processing, event };
    const moved = following(now, to);
    if (moved !== now) store(moved);
  });
  useEffect(() => step && follow(step), [step]);

  function setZoom(next: Zoom | undefined): void {
    if (!next || !whole) return store(undefined);
    const { processing, event } = next;
    if (!isSound(next) || !showsRun(next)) return;
    if (event) store({ processing, event });
    else
      store(
        lengthOfRange(processing) < lengthOfRange(whole)
          ? { processing: keptWithin(processing, whole) }
          : undefined,
      );
  }
  return { viewport, isZoomed: zoom !== undefined, setZoom };
}
