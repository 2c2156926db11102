import type { StoreApi } from 'zustand';

/** Resolves once `holds` is true of the store, which may be at once. */
export function until<State>(store: StoreApi<State>, holds: (state: State) => boolean): Promise<void> {
  return new Promise((resolve) => {
    if (holds(store.getState())) return resolve();
    const stop = store.subscribe((state) => {
      if (!holds(state)) return;
      stop();
      resolve();
    });
  });
}
