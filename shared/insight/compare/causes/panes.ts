import { memo } from '../../../base/memo';
import { FiredBy } from '../../../trace/decisions';
import type { Firing, NodeReader } from '../../../trace/reader/node-reader';
import type { Run } from '../../../trace/reader/run';
import { nodeIn, windowId } from '../counterparts';
import type { Party, Place } from './lead';

const lastFiringsIn = memo((reader: NodeReader, run: Run): Map<string, number> => {
  const { entry, cause, length } = reader.firings;
  const seen = new Uint8Array(reader.entries.length);
  const last = new Map<string, number>();
  for (let firing = length - 1; firing >= 0; firing--) {
    if (seen[entry.at(firing)] || cause.at(firing) === FiredBy.Replacement) continue;
    seen[entry.at(firing)] = 1;
    const id = windowId(run, reader.entry(entry.at(firing)));
    if (!last.has(id)) last.set(id, firing);
  }
  return last;
});

/** A side's last pane of the window that a pane of any run is of. */
export function lastPaneOn(
  party: Party,
  own: Run,
  { node, entry }: Firing,
): (Place & { pane: Firing }) | undefined {
  for (const run of party.runs.toReversed()) {
    const twin = nodeIn(run, node, own);
    const firing = twin && lastFiringsIn(run.of(twin), run).get(windowId(own, entry));
    if (firing !== undefined) return { party, run, pane: run.of(twin!).firing(firing) };
  }
  return undefined;
}
