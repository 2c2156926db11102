import { say, toned, type Sentence } from '../../base/sentence';
import { heldStatus, type StateExplainer } from '../../explanation/explainer';
import { failureAt } from '../../explanation/failure-words';
import type { Step } from '../../explanation/step';
import { beganToWait, letLeave, stillWaits } from '../../explanation/waiting';
import { Closing, Fate } from '../../trace/decisions';
import type { HeldEntry, Reception } from '../../trace/reader/node-reader';
import { sendingsOf, type RecordOutcome } from '../../trace/reader/outcome';
import { NO_RECORD } from '../../trace/records';
import type { enrich } from './type';

type EnrichSettings = (typeof enrich)['settings'];

function versionIn({ run, name }: Step, pair: number): Sentence {
  const version = run.records.parent(pair, 1);
  return version === NO_RECORD
    ? say`${toned('late', 'no version')}, since its key had none`
    : say`the version of ${name.time(run.records.time(version))}, ${name.record(version)}`;
}

/** What the table lacked for a left record, as of the frame that looked it up. */
function whatWasMissing(
  { run, name }: Step,
  { node, key, record }: Reception<EnrichSettings>,
  frame: number,
): string {
  const { entries } = run.of(node);
  const whose = name.key(node, key);
  const time = run.records.time(record);
  const keys = entries.key.view();
  const versions: HeldEntry[] = [];
  for (let entry = keys.indexOf(key); entry >= 0; entry = keys.indexOf(key, entry + 1)) {
    if (entries.input.at(entry) === 1) versions.push(run.of(node).entry(entry));
  }
  if (versions.length === 0) return `the table never had a row for ${whose}`;
  const fitting = node.settings.time === 'event' ? versions.filter(({ start }) => start <= time) : versions;
  const [gone, toCome] = [
    fitting.findLast(({ closed }) => closed <= frame),
    fitting.find(({ opened }) => opened >= frame),
  ];
  if (gone?.closing === Closing.Crashed)
    return `${failureAt(run, gone.closed)} had lost ${name.record(gone.record)}`;
  if (gone)
    return `the version for its time, ${name.record(gone.record)}, had been discarded at ${name.at(gone.closed)}`;
  if (toCome)
    return `${name.record(toCome.record)} came only ${toCome.opened === frame ? 'just after it' : `at ${name.at(toCome.opened)}`}`;
  const earliest = versions.reduce((least, { start }) => Math.min(least, start), Infinity);
  return `the versions of ${whose} begin at ${name.time(earliest)}, after its own time`;
}

function versionEnding(
  { run, name }: Step,
  { node }: Reception,
  { end, frame, result }: RecordOutcome,
): Sentence {
  const became = `became its key's version in ${node.name}`;
  if (result) return say`${became}, and was first met by ${name.record(run.records.parent(result.record))}`;
  if (end === 'waiting') return say`${became}, and no record has met it when the run ends`;
  return say`${became}, and no record met it before it was ${end === 'replaced' ? 'replaced' : 'discarded'} at ${name.at(frame)}`;
}

export const enrichExplainer: StateExplainer<EnrichSettings> = {
  arrival(step, reception) {
    const { node, input, fate } = reception;
    if (input === 1) return say`became its key's version in ${node.name}`;
    if (fate === Fate.Unmatched) return say`found no version in ${node.name}, and was left out`;
    if (step.run.of(node).entryOf(reception)) return beganToWait(step, reception);
    const [pair] = sendingsOf(step.run, reception);
    const version = step.run.records.parent(pair!.record, 1);
    return version === NO_RECORD
      ? say`left with no version`
      : say`met the latest version, ${step.name.record(version)}`;
  },

  ending(step, reception, outcome) {
    const { node, input } = reception;
    const { end, frame, result, entry } = outcome;
    if (input === 1) return versionEnding(step, reception, outcome);
    if (end === 'waiting') return stillWaits(step, node, entry!);
    const waited = frame > reception.frame ? ` at ${step.name.at(frame)}` : '';
    if (result && step.run.records.parent(result.record, 1) !== NO_RECORD)
      return say`left ${node.name}${waited} with ${versionIn(step, result.record)}`;
    const missing = whatWasMissing(step, reception, frame);
    return result
      ? say`left ${node.name}${waited} with ${toned('late', 'no version')}: ${missing}`
      : say`was ${toned('dropped', 'dropped')} at ${node.name} for want of a match: ${missing}`;
  },

  firing(step, firing) {
    const none = step.run.records.parent(firing.record, 1) === NO_RECORD;
    return say`${letLeave(step, firing)} with ${versionIn(step, firing.record)}${none ? ' at that time' : ''}`;
  },
  status: heldStatus,
  reach: () => undefined,
  legend: { right: 'Version', link: 'Version met' },
};
