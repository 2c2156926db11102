import { say, toned } from '../../base/sentence';
import { formatNumber } from '../../base/words';
import { durationCode } from '../../codegen/java';
import { infoOf, keyed, type Flow } from '../../codegen/job-writer';
import { onlyInJava } from '../../codegen/refusals';
import { writeOneRow } from '../../codegen/sql/ranks';
import { requireTtl } from '../../codegen/sql/time';
import { boundingState, keptForEver } from '../../explanation/advisor';
import { waitsForClock } from '../../explanation/clock-words';
import { roundUp, withDuration } from '../../explanation/remedy';
import { Closing, Fate } from '../../trace/decisions';
import type { Reception } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { missedRepeats, repeatsByArrival, ttlIsDelay } from './findings';
import { dedupeOperators } from './operator';
import type { dedupe } from './type';

type DedupeBehaviour = BehaviourOf<typeof dedupe>;

/** The record by which a node knew a key, when another came with it. */
function firstOfKey(run: Run, { node, frame, key }: Reception): number {
  const { entries } = run.of(node);
  const first = entries.key.view().lastIndexOf(key, entries.opened.countUpTo(frame) - 1);
  return entries.record.at(first);
}

/** Whether a node had known a record's key before, and let it go when its time was up. */
function hadForgotten(run: Run, reception: Reception): boolean {
  const reader = run.of(reception.node);
  const own = reader.entryOf(reception)?.id ?? 0;
  const { key, opened, closing } = reader.entries;
  const undone = (frame: number): boolean =>
    run.batches.some(
      ({ outcome, started, ended }) => outcome === 'crashed' && started <= frame && frame <= ended,
    );
  const earlier = key
    .view()
    .subarray(0, own)
    .findLastIndex((each, entry) => each === reception.key && !undone(opened.at(entry)));
  // Each run of a batch starts from nothing.
  return waitsForClock(run) && earlier >= 0 && closing.at(earlier) === Closing.Expired;
}

/** Whether a node had dropped a record of the same key as late, and so never noted that key. */
function hadDropped(run: Run, { node, index, key }: Reception): boolean {
  const { received } = run.of(node);
  const before = received.fate.view().subarray(0, index);
  return before.some((fate, earlier) => fate === Fate.Dropped && received.key.at(earlier) === key);
}

const explainer: DedupeBehaviour['explainer'] = {
  arrival({ run }, reception) {
    const { node, fate } = reception;
    if (fate === Fate.Duplicate)
      return say`was taken out as a ${toned('strong', 'repeat')}, since ${node.name} still remembers its key`;
    if (hadForgotten(run, reception)) return say`passed ${node.name}, which had forgotten its key`;
    return say`passed ${node.name} as the first of its key${hadDropped(run, reception) ? ' that was not late' : ''}`;
  },
  ending(step, reception, { end }) {
    const came = explainer.arrival(step, reception);
    if (end !== 'duplicate') return came;
    const [own, first] = [reception.record, firstOfKey(step.run, reception)].map((each) =>
      step.name.record(each),
    );
    const replayed = own === first && step.run.attemptAt(reception.frame) !== step.run.attempts[0];
    return say`${came} from ${replayed ? 'when it first came, before the crash' : first!}`;
  },
  firing: undefined,
  status: (_run, _node, { received, sent, held }) => [
    `${formatNumber(sent)} of ${formatNumber(received)} · ${formatNumber(held)} held`,
  ],
  reach: (_node, { start, expires }) => [start, Math.max(start, expires - 1)],
  legend: { rejected: 'Repeat', reach: 'Time to live' },
};

const advisor: DedupeBehaviour['advisor'] = {
  findings: (run, node) =>
    [missedRepeats, repeatsByArrival, ttlIsDelay].flatMap((detect) => detect(run, node)),
  withoutWatermark: ({ settings }) => (settings.ttl === undefined ? undefined : 'it forgets no key'),
  unboundedState: (run, node) =>
    keptForEver(
      run,
      node,
      'key',
      (keys) =>
        `${node.name} has no time to live, so it remembers ${keys} for ever, and one more for each new key.`,
    ),
  remedies: { 'unbounded-state': boundingState((ttl) => [`Forget a key after ${ttl}`, { ttl }]) },
  waitLonger(run, node, by) {
    const { ttl } = node.settings;
    return ttl === undefined
      ? []
      : [withDuration(run, node, 'Time to live', ['ttl'], [ttl, roundUp(ttl + by)])];
  },
  sweeps: () => [{ label: 'time to live', path: ['ttl'], values: ['10s', '1m', '10m', '1h'] }],
};

export const dedupeBehaviour: DedupeBehaviour = {
  operators: dedupeOperators,
  explainer,
  advisor,
  java(job, node) {
    const [input] = job.inputsOf(node) as [Flow];
    const process = `process(new Dedupe<${input.type.name}>(${durationCode(node.settings.ttl)}), ${infoOf(input.type)})`;
    job.operator(node, keyed(input), [process], input);
  },
  sql(script, node) {
    if (node.settings.ttl !== undefined)
      throw onlyInJava(node, 'A time to live that goes by event time', ['ttl']);
    requireTtl(script, node, undefined);
    writeOneRow(script, node, 'first', false);
  },
};
