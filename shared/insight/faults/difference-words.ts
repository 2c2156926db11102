import { isSameValue } from '../../base/same-value';
import { flatFields } from '../../base/value-words';
import type { Row } from '../../base/values';
import { list } from '../../base/words';
import { clockOf } from '../../explanation/clock-words';
import { namingOf, wordingApart } from '../../explanation/naming';
import { holdsSessions, isWatermarkDriven, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { NO_ENTRY } from '../../trace/logs/entries';
import type { Run } from '../../trace/reader/run';
import { tableKeyOf, type Difference, type Seen } from './differences';

/** `n = 3 in place of n = 2`, with as many digits as it takes to see the difference. Undefined if there is none. */
export function changeInWords(old: Row, fresh: Row): string | undefined {
  const [was, now] = [new Map(flatFields(old)), new Map(flatFields(fresh))];
  const changes = [...new Set([...was.keys(), ...now.keys()])].flatMap((field) => {
    const [a, b] = [now.get(field) ?? null, was.get(field) ?? null];
    if (isSameValue(a, b)) return [];
    const words = wordingApart([a, b]);
    return { now: `${field} = ${words(a)}`, was: `${field} = ${words(b)}` };
  });
  const side = (which: 'now' | 'was'): string =>
    list(
      changes.map((change) => change[which]),
      'and',
      4,
    );
  return changes.length === 0 ? undefined : `${side('now')} in place of ${side('was')}`;
}

/** Whether a record is a pane of a window that had been removed for good, as in the finding `reopened-window`. */
function isOfReopened(run: Run, record: number): boolean {
  const origin = run.records.origin(record);
  if (!run.records.pane(origin)) return false;
  const node = run.makerOf(origin);
  const reader = run.of(node);
  const own = reader.firingOf(origin)?.entry;
  if (!own || holdsSessions(node) || !isWatermarkDriven(node)) return false;
  const { key, start, end, closed, closing, restoredFrom } = reader.entries;
  if (restoredFrom.at(own.id) !== NO_ENTRY) return false;
  for (let entry = own.id - 1; entry >= 0; entry--) {
    if (key.at(entry) !== own.key || start.at(entry) !== own.start || end.at(entry) !== own.end) continue;
    if (closing.at(entry) === Closing.Expired && reader.undoneAt(closed.at(entry)) === NEVER) return true;
  }
  return false;
}

/** What the one crash of `crashed` did to a result and, where the trace shows it, why. */
export function describeDifference(calm: Run, crashed: Run, sink: GraphNode, difference: Difference): string {
  const effect = describeEffect(calm, crashed, sink, difference);
  return difference.after && isOfReopened(crashed, difference.after.record)
    ? `${effect} That window had been removed, but after the restart an old row began it again from nothing, before ${clockOf(crashed).name} had caught up.`
    : effect;
}

function describeEffect(
  calm: Run,
  crashed: Run,
  sink: GraphNode,
  { harm, before, after, unlike }: Difference,
): string {
  const naming = namingOf(calm);
  const { at, beforeCommit } = crashed.graph.run.faults[0]!;
  const key = tableKeyOf(sink);
  const nameOf = (run: Run, { record }: Seen): string =>
    key?.length ? `the row with ${namingOf(run).values(record, key)}` : namingOf(run).record(record);
  const [was, now] = [before && nameOf(calm, before), after && nameOf(crashed, after)];
  const crash = `After a crash at ${naming.time(at)}${beforeCommit ? ", between a batch's writes and its commit" : ''}`;
  if (!after && crashed.loop) return `${crash}, the job falls into a restart loop, and ${was} does not show.`;
  if (!after) return `${crash}, ${was} never shows.`;
  if (harm === 'repeated') {
    const again = namingOf(crashed);
    const other = unlike !== undefined && changeInWords(again.row(unlike), again.row(after.record));
    return `${crash}, ${now} shows again${other ? ` with ${other}` : ''}.`;
  }
  if (!before) return `${crash}, ${now} shows, which it does not without one.`;
  if (was !== now) return `${crash}, ${was} gives way to ${now}.`;
  const change = changeInWords(naming.row(before.record), namingOf(crashed).row(after.record));
  return `${crash}, ${was} ${change ? `has ${change}` : 'shows fewer times'}.`;
}
