import { identity } from '../../base/values';
import { count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { idFieldsOf, sink, type SinkNode } from '../../nodes/sink/type';
import { exactName, subjectOf } from '../../query/subjects';
import { holdsSessions, isA, upstreamOf } from '../../schema/graph';
import { markOf } from '../../trace/mark';
import { boundIn } from '../../trace/reader/renames';
import type { Run } from '../../trace/reader/run';

/** To keep the latest window of each key is a common aim. To keep one key of each window is not. */
function mayCollide(run: Run, node: SinkNode): boolean {
  const { delivery, idFields } = node.settings;
  if (!idFields) return false;
  if (delivery === 'webhook') return true;
  const { windowFields = [] } = node.stream;
  const { record, length } = run.of(node).received;
  const isBound = (field: string): boolean => length > 0 && boundIn(run, record.at(0), field) !== undefined;
  const lacksKey = windowFields.some((field) => !isBound(field) && !idFields.includes(field));
  return delivery === 'idempotent' && idFields.some(isBound) && lacksKey;
}

/** The writes whose id an earlier write had that was about another row, pair or window, each with that one. */
function collisionsAt(run: Run, node: SinkNode): [write: number, earlier: number][] {
  const ids = idFieldsOf(node.settings, node.stream).map((field) => run.records.reader(field));
  const { record, length } = run.of(node).received;
  // A session that grows is still the same result.
  const drifts = upstreamOf(node).some(holdsSessions);
  const [firsts, seen] = [new Map<string, number>(), new Set<string>()];
  return Array.from({ length }, (_, write) => write).flatMap((write): [number, number][] => {
    const id = identity(ids.map((read) => read(record.at(write))));
    const subject = subjectOf(run, record.at(write));
    const name = `${id} ${drifts ? subject.name : exactName(subject)}`;
    if (seen.size === seen.add(name).size) return [];
    if (firsts.has(id)) return [[write, firsts.get(id)!]];
    firsts.set(id, write);
    return [];
  });
}

export const collidingIds: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    const collisions = isA(node, sink) && mayCollide(run, node) ? collisionsAt(run, node) : [];
    if (!collisions[0]) return [];
    const [later, earlier] = collisions[0].map((write) => run.of(node).reception(write));
    const { delivery, idFields } = (node as SinkNode).settings;
    const name = namingOf(run);
    const effect = delivery === 'webhook' ? 'was ignored as a repeat of' : 'overwrote';
    return {
      code: 'colliding-ids',
      severity: 'warning',
      node: node.id,
      message: `${node.name} tells results apart by ${list(idFields!)} alone, and so loses ${count(collisions.length, 'result')}: ${name.record(later!.record)} ${effect} ${name.record(earlier!.record)}.`,
      frame: later!.frame,
      mark: markOf(later!),
      amount: collisions.length,
    };
  });
