import { isLong } from '../../base/long-numbers';
import { withoutNoise } from '../../base/value-words';
import { asNumber, asText, compareValues, identity, type Value } from '../../base/values';
import { count, formatNumber, list, quote, shorten } from '../../base/words';
import { clockOf } from '../../explanation/clock-words';
import { namingOf } from '../../explanation/naming';
import { behaviourOf, statefulBehaviourOf } from '../../nodes/behaviours';
import { holdsCounts, joinKindOf, type GraphNode } from '../../schema/graph';
import { ENGINES } from '../../schema/run-settings';
import { unreadRowsOf } from '../../trace/reader/reads';
import type { Run } from '../../trace/reader/run';
import { lossesAt, type Loss } from './flow';
import { describeUnseen } from './unseen-writes';

const VALUES_NAMED = 3;

/** `rows` where all that a node gets is rows of the sources, else `records`. */
export const nounAt = ({ inputs }: GraphNode): string =>
  inputs.some(({ stream }) => stream.computed) ? 'record' : 'row';

/** The distinct values of a field among the records that a node got, up to some number of them. */
export function valuesAt(run: Run, node: GraphNode, field: string, most: number): Value[] {
  const [read, seen] = [run.records.reader(field), new Map<string, Value>()];
  for (const record of run.of(node).received.record.view()) {
    if (seen.set(identity(read(record)), read(record)).size >= most) break;
  }
  return [...seen.values()];
}

/** `k is always "a"`, `n runs from 1 to 2`, or `city is "Oslo", "Rome", "Bern" or other values`. */
function describeValues(run: Run, node: GraphNode, field: string): string {
  const { stream } = node.inputs[0]!;
  const shown = (value: Value): Value => namingOf(run).readable(stream, field, value);
  const values = valuesAt(run, node, field, VALUES_NAMED + 1).map(shown);
  const [first] = values;
  if (values.length === 1)
    return `${field} is always ${quote(typeof first === 'number' ? withoutNoise(first) : first)}`;
  const read = run.records.reader(field);
  const records = Int32Array.from(run.of(node).received.record.view());
  const bound = (sign: number): string => {
    const end = read(
      records.reduce((best, each) => (sign * compareValues(read(each), read(best)) > 0 ? each : best)),
    );
    const value = shown(isLong(end) ? end : asNumber(end)!);
    return typeof value === 'number' ? formatNumber(value) : asText(value);
  };
  if (records.length > 0 && records.every((each) => asNumber(read(each)) !== undefined))
    return `${field} runs from ${bound(-1)} to ${bound(1)}`;
  const named = values.map((value, index) => (index < VALUES_NAMED ? quote(value) : 'other values'));
  return `${field} is ${list(named, 'or')}`;
}

function whatFailed(run: Run, node: GraphNode): string {
  const { formula, reads } = behaviourOf(node).explainer.derivation!(node)!;
  const fields = run.of(node).sent.length > 0 ? [] : [...new Set(reads)].slice(0, VALUES_NAMED);
  const values = list(fields.map((field) => describeValues(run, node, field)));
  return `did not pass ${shorten(formula)}${values && `, where ${values}`}`;
}

function whatWaits(run: Run, node: GraphNode, one: boolean): string {
  const verb = `still ${one ? 'waits' : 'wait'}`;
  if (joinKindOf(node) === 'anti' && !node.time.domain)
    return one ? 'has a match, which holds it back' : 'have a match, which holds them back';
  const isDue = !Number.isNaN(run.of(node).entries.due.at(0));
  if (node.type.inputs === 'sides' && !node.type.state!.looksUp && !isDue) return `${verb} for a match`;
  if (holdsCounts(node)) return `${verb} for more rows`;
  if (node.time.windows?.kind === 'global') return `${verb} for an end, which a global window never has`;
  return `${verb} for ${statefulBehaviourOf(node)?.explainer.waitsFor ?? clockOf(run).name}`;
}

function predicateOf(run: Run, node: GraphNode, end: Loss['end'], one: boolean): string {
  const was = one ? 'was' : 'were';
  const engine = ENGINES[run.graph.run.engine];
  if (end === 'filtered') return whatFailed(run, node);
  if (end === 'waiting') return whatWaits(run, node, one);
  const words: Record<Exclude<Loss['end'], 'filtered' | 'waiting'>, string> = {
    late: run.of(node).divertsLate ? 'left by the late output' : `${was} dropped as late`,
    duplicate: `${was} taken out as ${one ? 'a repeat' : 'repeats'}`,
    unassigned: 'fell between two windows',
    unmatched: 'found no match',
    'null-key': `had a null key, which ${engine} skips`,
    tombstone: `took back an earlier one, which ${engine} skips here`,
    absorbed: `gave no result of ${one ? 'its' : 'their'} own`,
    outranked: `${was} outranked`,
    retracted: `${was} taken back`,
    forgotten: `${was} forgotten after the time to live`,
    abandoned: `${was} still open when the job ended`,
    crashed: `${was} lost when the job went down`,
  };
  return words[end];
}

function describeLoss(run: Run, node: GraphNode, { end, amount, unit }: Loss): string {
  return `${count(amount, unit === 'window' ? unit : nounAt(node))} ${predicateOf(run, node, end, amount === 1)}`;
}

/** What became of the records that went no further than a node, as a clause; empty if all went on. */
export function describeLosses(run: Run, node: GraphNode): string {
  if (node.type.outputs === 'none') return list(describeUnseen(run, node));
  if (node.inputs.length === 0) {
    const unread = unreadRowsOf(run, node).length;
    return unread > 0 ? `${count(unread, 'row was', 'rows were')} never read` : '';
  }
  return list(lossesAt(run, node).map((loss) => describeLoss(run, node, loss)));
}

/** Why no record got beyond a node, as a clause. */
export function describeDeadEnd(run: Run, node: GraphNode): string {
  const events = run.sources.get(node.index);
  if (events) return `${node.name} ${events.order.length === 0 ? 'has no rows' : 'never read a row'}`;
  const losses = describeLosses(run, node);
  if (losses) return `at ${node.name}, ${losses}`;
  if (run.loop) return `${node.name} had given no result when the run ended in a restart loop`;
  return run.of(node).received.length === 0
    ? `${node.name} got nothing, since what was sent to it was still on its way when the job went down`
    : joinKindOf(node) === 'anti'
      ? `every left row at ${node.name} has a match`
      : `${node.name} sent nothing on`;
}
