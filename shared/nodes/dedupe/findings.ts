import { formatDuration, roughDuration } from '../../base/duration';
import { count } from '../../base/words';
import { waitsForClock } from '../../explanation/clock-words';
import type { Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { delayAt, type GraphNode } from '../../schema/graph';
import { Fate } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import type { dedupe } from './type';

type DedupeNode = GraphNode<(typeof dedupe)['settings']>;

export function ttlIsDelay({ graph }: Run, node: DedupeNode): Finding[] {
  const [{ ttl }, delay] = [node.settings, delayAt(node)];
  if (graph.run.engine !== 'spark' || ttl === undefined || ttl === delay) return [];
  const message = `${node.name} has a time to live of ${formatDuration(ttl)} in this run, but Spark's dropDuplicatesWithinWatermark takes none and would use the watermark's delay of ${formatDuration(delay)}: make the two equal, or keep the keys in state of your own.`;
  return [{ code: 'ttl-is-delay', severity: 'notice', node: node.id, message }];
}

/** A key is kept by the watermark and from whichever record came first, so what passes depends on arrival. */
export function repeatsByArrival(run: Run, node: DedupeNode): Finding[] {
  const { ttl = Infinity } = node.settings;
  // With no time to live, rows of a source pass alike on every engine.
  if (ttl === Infinity && !node.inputs[0]!.stream.computed) return [];
  const reader = run.of(node);
  const { received, entries } = reader;
  const holders = new Int32Array(run.keys.count);
  let [opened, amount, first, holder] = [0, 0, 0, 0];
  for (let index = 0; index < received.length; index++) {
    if (received.fate.at(index) !== Fate.Duplicate) continue;
    const frame = received.frame.at(index);
    for (; opened < entries.length && entries.opened.at(opened) <= frame; opened++)
      holders[entries.key.at(opened)] = opened;
    const kept = holders[received.key.at(index)]!;
    const after = run.records.time(received.record.at(index)) - entries.start.at(kept);
    if ((after >= 0 && after <= ttl) || reader.undoneAt(frame) !== NEVER) continue;
    if (amount++ === 0) [first, holder] = [index, kept];
  }
  if (amount === 0) return [];
  const name = namingOf(run);
  const mark = markOf(reader.reception(first));
  const after = run.records.time(mark.record) - entries.start.at(holder);
  const passed = name.record(entries.record.at(holder));
  const why =
    after < 0
      ? `happened ${roughDuration(-after)} before ${passed}, which came first`
      : `happened ${roughDuration(after)} after ${passed}, but came before the key was forgotten`;
  return [
    {
      code: 'repeats-by-arrival',
      severity: 'notice',
      node: node.id,
      message: `${node.name} took out ${count(amount, 'record')} that did not happen ${ttl === Infinity ? '' : `in the ${formatDuration(ttl)} `}after the one that it had passed: ${name.record(mark.record)} ${why}.`,
      frame: mark.frame,
      mark,
      amount,
    },
  ];
}

/** The receptions that passed a node for good, of the keys of which one was not well after all before it. */
function passedOutOfTurn(run: Run, node: DedupeNode, ttl: number): number[] {
  const reader = run.of(node);
  const { fate, frame, key, record, length } = reader.received;
  const passed = (index: number): boolean =>
    fate.at(index) === Fate.Accepted && reader.undoneAt(frame.at(index)) === NEVER;
  const newest = new Float64Array(run.keys.count).fill(-Infinity);
  const keys = new Set<number>();
  for (let index = 0; index < length; index++) {
    if (!passed(index)) continue;
    const [own, time] = [key.at(index), run.records.time(record.at(index))];
    if (time <= newest[own]! + ttl) keys.add(own);
    newest[own] = Math.max(newest[own]!, time);
  }
  if (keys.size === 0) return [];
  return Array.from({ length }, (_, index) => index).filter(
    (index) => keys.has(key.at(index)) && passed(index),
  );
}

/** A repeat that comes after the watermark has removed its key passes, however close its own time is. */
export function missedRepeats(run: Run, node: DedupeNode): Finding[] {
  const { ttl } = node.settings;
  if (ttl === undefined || !waitsForClock(run)) return [];
  const reader = run.of(node);
  const { key, record } = reader.received;
  const timeOf = (index: number): number => run.records.time(record.at(index));
  const passed = passedOutOfTurn(run, node, ttl).sort(
    (a, b) => key.at(a) - key.at(b) || timeOf(a) - timeOf(b),
  );
  const pairs = passed.slice(1).flatMap((index, place) => {
    const other = passed[place]!;
    if (key.at(index) !== key.at(other) || timeOf(index) - timeOf(other) > ttl) return [];
    return { first: Math.min(index, other), repeat: Math.max(index, other) };
  });
  if (pairs.length === 0) return [];
  const { first, repeat } = pairs.reduce((a, b) => (b.repeat < a.repeat ? b : a));
  const [mark, name] = [markOf(reader.reception(repeat)), namingOf(run)];
  return [
    {
      code: 'missed-repeats',
      severity: 'warning',
      node: node.id,
      message: `${node.name} let ${count(pairs.length, 'repeat')} through: ${name.record(mark.record)} has the key of ${name.record(record.at(first))} and happened within ${formatDuration(ttl)} of it, but came at ${name.at(mark.frame)}, when that key had been forgotten.`,
      frame: mark.frame,
      mark,
      amount: pairs.length,
    },
  ];
}
