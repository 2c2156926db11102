import { firstOf } from '../../base/first-of';
import { say, toned } from '../../base/sentence';
import { count, formatNumber, list } from '../../base/words';
import { waitsForClock } from '../../explanation/clock-words';
import type { StateExplainer } from '../../explanation/explainer';
import type { Step } from '../../explanation/step';
import { SIDES } from '../../schema/stream';
import type { Reception } from '../../trace/reader/node-reader';
import { sendingsOf } from '../../trace/reader/outcome';
import { neverPairs, reachOf, type join } from './type';

const paired = toned('on-time', 'paired');
const nullKey = say`a ${toned('dropped', 'null key')}, which in SQL equals nothing, so it finds no match`;
const PARTNERS_NAMED = 3;

/** A record of the other side, between two times, that the node had let go before this one came. */
function goneBefore(
  { run, name }: Step,
  { node, key, input, frame }: Reception,
  from: number,
  to: number,
): string {
  const reader = run.of(node);
  const keys = reader.entries.key.view();
  for (let id = keys.indexOf(key); id >= 0; id = keys.indexOf(key, id + 1)) {
    const { input: side, start, closed, record } = reader.entry(id);
    if (side !== input && start >= from && start <= to && closed <= frame && reader.isFinal(id))
      return `; ${name.record(record)} had been let go before it came, at ${name.at(closed)}`;
  }
  return '';
}

export const joinExplainer: StateExplainer<(typeof join)['settings']> = {
  arrival({ run, name }, reception) {
    const { node, input, frame } = reception;
    const { sent } = run.of(node);
    const pairs = sent.frame.indexesOf(frame).map((at) => sent.record.at(at));
    const own = pairs.filter((pair) => run.records.parent(pair, input) === reception.record);
    if (neverPairs(node.settings, run.keys, reception.key)) return say`has ${nullKey} at ${node.name}`;
    if (
      own.length === 0 &&
      run.of(node).entryOf(reception)?.closed === frame &&
      node.settings.dialect === 'sql'
    )
      return say`found ${toned('dropped', 'no match')} at ${node.name}, and was not kept, since the time for a partner was over`;
    if (own.length === 0)
      return say`found no match yet, and waits on the ${SIDES[input]!} side of ${node.name}`;
    if (own.length > 1) return say`${paired} with ${count(own.length, 'record')} at ${node.name}`;
    return say`${paired} with ${name.record(run.records.parent(own[0]!, 1 - input))}`;
  },

  ending(step, reception, { end, frame, entry }) {
    const { run, name } = step;
    const { node, input } = reception;
    if (end === 'emitted') {
      const pairs = firstOf(sendingsOf(run, reception), PARTNERS_NAMED + 1);
      const partners = pairs.map(({ record }) => name.record(run.records.parent(record, 1 - input)));
      const named = pairs.length > PARTNERS_NAMED ? partners.with(PARTNERS_NAMED, 'more') : partners;
      return say`${paired} with ${list(named)} at ${node.name}`;
    }
    if (neverPairs(node.settings, run.keys, reception.key)) return say`has ${nullKey} at ${node.name}`;
    const byEventTime = node.settings.time === 'event';
    const [from, to] = reachOf(node.settings, byEventTime ? entry!.start : step.at, input);
    const bounds = [
      from > -Infinity && ` from ${name.time(from)}`,
      to < Infinity && ` up to ${name.time(to)}`,
    ];
    const none = `no ${SIDES[1 - input]} record${node.key ? ' of its key' : ''}${byEventTime ? '' : ' that came'}${bounds.filter(Boolean).join('')}`;
    // Each run of a batch starts from nothing.
    const gone = waitsForClock(run) && byEventTime ? goneBefore(step, reception, from, to) : '';
    return end === 'waiting'
      ? say`${toned('late', 'still waits')} at ${node.name} when the run ends: it has met ${none}${gone}`
      : say`found ${toned('dropped', 'no match')} at ${node.name}: it had met ${none} when it was let go at ${name.at(frame)}${gone}`;
  },

  firing: undefined,
  status: (_run, _node, { held, sent }) => [`${formatNumber(held)} held · ${count(sent, 'pair')}`],
  reach: ({ settings }, { start, input }) =>
    input === 0 && settings.time === 'event' ? reachOf(settings, start, input) : undefined,
  legend: { reach: 'Interval' },
};
