import { create } from 'zustand';
import type { Moment } from '../../shared/query/replay/moment';
import { placeIn } from './kept-cursor';
import { ask, latestOnly } from './query';
import { useRun } from './run';
import { useView } from './view';

/** The run at the cursor: its time, its sentence, and each node's and edge's numbers. Asked once for all panels. */
export const useMoment = create<{ moment?: Moment }>(() => ({}));

export function followCursor(): void {
  const enqueue = latestOnly();
  const refresh = (): void =>
    enqueue(async () => {
      // Asked now, the place outlasts a run that dies.
      void placeIn(useRun.getState().shown?.ticket);
      useMoment.setState({ moment: await ask('moment', useView.getState().frame) });
    });
  useView.subscribe((now, before) => (now.frame !== before.frame ? refresh() : undefined));
  // A new run sets its cursor straight after it is shown.
  useRun.subscribe((now, before) => (now.shown !== before.shown ? queueMicrotask(refresh) : undefined));
}
