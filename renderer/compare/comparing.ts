import { create } from 'zustand';
import type { Contender } from '../../shared/insight/compare/comparison';
import { onEveryEngine } from '../../shared/insight/compare/words';
import { ENGINES } from '../../shared/schema/run-settings';
import { filesOf } from '../../shared/graph/source-files';
import { relocation } from '../files/relocation';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { useRun, type HeldRun } from '../state/run';
import { newTicket } from '../state/tickets';
import { showLower } from '../state/view';
import { tell } from '../ui/Toasts';

/** What the shown run is compared with: a pinned one, or itself on every engine. */
export const useRival = create<{
  rival?: Contender | 'engines';
  /** The version of a pinned run's event files. */ files?: string;
}>(() => ({}));

export function pinRun(): void {
  const { ticket, pipeline, overview } = useRun.getState().shown!;
  useRival.setState({
    rival: { title: `Pinned (${ENGINES[overview.engine]})`, ticket, pipeline },
    files: useRun.getState().files,
  });
  showLower('compare');
}

export function compareEngines(): void {
  useRival.setState({ rival: 'engines' });
  showLower('compare');
}

export function contendersFor(
  rival: Contender | 'engines',
  { ticket, pipeline, overview }: HeldRun,
): Contender[] {
  const own = ENGINES[overview.engine];
  if (rival !== 'engines') return [rival, { title: `Now (${own})`, ticket, pipeline }];
  return onEveryEngine(pipeline).map((each) => ({
    ...each,
    ticket: each.title === own ? ticket : newTicket(),
  }));
}

async function movePinned(from: string | undefined, to: string | undefined): Promise<void> {
  const { rival } = useRival.getState();
  if (typeof rival !== 'object') return;
  const pipeline = (await relocation([rival.pipeline], from, to))(rival.pipeline);
  useRival.setState((now) => (now.rival === rival ? { rival: { ...rival, pipeline } } : now));
}

// A pinned run reads its files relative to its own document.
useDocument.subscribe((now, before) => {
  if (now.opening !== before.opening) useRival.setState({ rival: undefined });
  else if (now.path !== before.path) void movePinned(before.path, now.path);
});

/** A pin is a pipeline, not its rows: the host may lose its run at any time, and would then read the files anew. */
async function followPinnedFiles(): Promise<void> {
  const { rival, files } = useRival.getState();
  if (typeof rival !== 'object') return;
  const version = await host.versionOfFiles(filesOf(rival.pipeline), useDocument.getState().path);
  if (version === files || useRival.getState().rival !== rival) return;
  useRival.setState({ rival: { ...rival, ticket: newTicket() }, files: version });
  tell('The event files have changed, so the pinned pipeline runs again on them too.');
}

useRun.subscribe((now, before) => (now.shown === before.shown ? undefined : void followPinnedFiles()));
