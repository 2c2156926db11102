import { groupBy } from '../../base/group-by';
import { firstIndex } from '../../base/search';
import { count } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import type { GraphNode } from '../../schema/graph';
import { Closing, Fate } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import type { trailing } from './type';

/** A key that is forgotten takes a record of any age, with none of its neighbours left to count. */
export function forgottenNeighbours(run: Run, node: GraphNode<(typeof trailing)['settings']>): Finding[] {
  const reader = run.of(node);
  const { received, entries } = reader;
  // A restored job has no watermark yet, so it takes an old record as on time.
  const mayBeOld = (fate: number): boolean =>
    fate === Fate.Late || (fate === Fate.Accepted && run.attempts.length > 1);
  if (!received.fate.view().some(mayBeOld)) return [];
  const gone = Array.from({ length: entries.length }, (_, entry) => entry)
    .filter(
      (entry) =>
        entries.closing.at(entry) === Closing.Expired && reader.undoneAt(entries.closed.at(entry)) === NEVER,
    )
    .sort((a, b) => entries.start.at(a) - entries.start.at(b));
  const byKey = groupBy(gone, (entry) => entries.key.at(entry));
  const { size } = node.settings;
  const missed = Array.from({ length: received.length }, (_, index) => index).flatMap((index) => {
    if (!mayBeOld(received.fate.at(index))) return [];
    const came = reader.reception(index);
    const [own, time] = [byKey.get(came.key) ?? [], run.records.time(came.record)];
    const from = firstIndex(0, own.length, (at) => entries.start.at(own[at]!) >= time - size);
    const to = firstIndex(from, own.length, (at) => entries.start.at(own[at]!) > time + size);
    const neighbour = own.slice(from, to).find((entry) => entries.closed.at(entry) < came.frame);
    return neighbour === undefined || reader.undoneAt(came.frame) !== NEVER ? [] : { came, neighbour };
  });
  if (!missed[0]) return [];
  const [{ came, neighbour }, name] = [missed[0], namingOf(run)];
  return [
    {
      code: 'missed-matches',
      severity: 'warning',
      node: node.id,
      message: `${count(missed.length, 'record')} at ${node.name} came too late to be counted with others in range, without counting as late: ${name.record(came.record)} came at ${name.at(came.frame)}, and ${name.record(entries.record.at(neighbour))} had been forgotten at ${name.at(entries.closed.at(neighbour))}.`,
      frame: came.frame,
      mark: markOf(came),
      amount: missed.length,
    },
  ];
}
