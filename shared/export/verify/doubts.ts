// Why Flink's results may differ from the replay's, though neither is at fault.

import { identity } from '../../base/values';
import { findingsOf } from '../../insight/findings';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { watermark } from '../../nodes/watermark/type';
import { AGGREGATE_PHASES } from '../../schema/flink-options';
import {
  isA,
  isStateful,
  isWatermarkDriven,
  sourcesOf,
  upstreamOf,
  type GraphNode,
} from '../../schema/graph';
import { isUniqueBy } from '../../schema/stream';
import type { Option } from '../../sql/parse/syntax';
import { optionIn } from '../../sql/resolve/table';
import { sourceSubtasksAt } from '../../trace/lane-layout';
import type { Run } from '../../trace/reader/run';
import { chanceAt } from '../compare/chance';

/** `sets` are those that Flink was given. */
type Doubt = (node: GraphNode, run: Run, sets: readonly Option[]) => string | false | undefined;

const cachedRanks: Doubt = ({ name, type, settings }) =>
  type.rankField &&
  settings.ttl !== undefined &&
  `Flink also keeps the rows of ${name} in a cache, which goes by the system clock and so forgot nothing here. To check the rest, remove the time to live.`;

/** Whether a subtask of a watermark's source may hold a row while the others move the watermark past it. */
function mayFallBehind(node: GraphNode, { sources }: Run): boolean {
  const source = node.inputs[0]?.from;
  if (!isA(node, watermark) || sourceSubtasksAt(source!) === 1) return false;
  if (node.settings.idleAfter !== undefined) return true;
  const { order, eventTimes, partitionOf } = sources.get(source!.index)!;
  const newest: number[] = [];
  return order.some((row) => {
    const [time, before = -Infinity] = [eventTimes[row]!, newest[partitionOf[row]!]];
    newest[partitionOf[row]!] = Math.max(time, before);
    return time <= before - node.settings.delay;
  });
}

const heldSums: Doubt = (node, run, sets) =>
  isWatermarkDriven(node) &&
  optionIn(sets, AGGREGATE_PHASES)?.value.text.toUpperCase() !== 'ONE_PHASE' &&
  upstreamOf(node).some((each) => mayFallBehind(each, run)) &&
  `Flink may first sum up the rows of ${node.name} in each subtask of the source. It then loses those that a subtask holds while it is idle or ahead of the others, unless a checkpoint sends them on. The replay keeps them, and this run takes no checkpoints. To rule that out, SET '${AGGREGATE_PHASES}' = 'ONE_PHASE'.`;

/** Whether one source's rows reach a node by several of its inputs. */
function rejoins({ inputs }: GraphNode): boolean {
  const sources = inputs.flatMap(({ from }) => (from.inputs.length === 0 ? from : sourcesOf(from)));
  return new Set(sources).size < sources.length;
}

const racingWakes: Doubt = (node, { graph }) => {
  const upstream = upstreamOf(node);
  const hasBranches =
    [node, ...upstream].some(rejoins) || (graph.run.parallelism > 1 && upstream.some(isStateful));
  return (
    node.time.domain === 'event' &&
    hasBranches &&
    upstream.some((each) => isA(each, watermark) && each.settings.idleAfter !== undefined) &&
    `Rows reach ${node.name} by several subtasks or branches. The first of those to wake from idleness can make the others' rows late, and which that is differs from run to run.`
  );
};

const BY_ORDER = /\b(?:(?:FIRST|LAST)_VALUE|LISTAGG|(?:JSON_)?ARRAY_?AGG|LAG)\s*\(|"fn":"(?:first|last)"/i;

/** For a node that goes by the order of its records, the fields in which two must be equal for that to decide. */
function tiedBy(node: GraphNode): readonly string[] | undefined {
  const { type, settings, stream, key = [] } = node;
  const { orderBy, frame } = settings as { orderBy?: { field: string }[]; frame?: { kind: string } };
  const own = overwriteKeyOf(node);
  if (own) return isUniqueBy(stream, own) ? undefined : own;
  if (orderBy) return [...key, ...orderBy.map(({ field }) => field)];
  const countsRows = frame !== undefined && frame.kind !== 'allTimes';
  const picks =
    type.materializes !== undefined ||
    type.state?.makes === 'match' ||
    BY_ORDER.test(JSON.stringify(settings));
  return countsRows || picks ? key : undefined;
}

/** After state or a second input, the order of an instant's records is Flink's own. */
const openOrder: Doubt = (node, run) => {
  const readers = tiedBy(node)?.map((field) => run.records.reader(field));
  if (!readers || !upstreamOf(node).some((each) => isStateful(each) || each.inputs.length > 1)) return false;
  const { frame, record } = run.of(node).received;
  const seen = new Set<string>();
  const hasTie = record.view().some((own, index) => {
    if (run.records.isRetraction(own)) return false;
    const tie = identity([run.frames.at.at(frame.at(index)), ...readers.map((read) => read(own))]);
    return seen.size === seen.add(tie).size;
  });
  return (
    hasTie && `${node.name} goes by the order of rows that reach it at one instant, and Flink promises none.`
  );
};

/** Of the two sides of an interval join, only one may keep a row that is behind the watermark. */
const lateOnBothSides: Doubt = (node, run) => {
  if (node.time.holdsBack === undefined || !rejoins(node)) return false;
  const { received, watermark: own } = run.of(node);
  return (
    received.record
      .view()
      .some((record, index) => run.records.time(record) <= own.at(received.frame.at(index)).value) &&
    `A late row reaches both sides of ${node.name}. Whether it pairs with itself depends on which side Flink reads first.`
  );
};

const knownDifference: Doubt = ({ id }, run) =>
  findingsOf(run).find(({ code, node }) => node === id && ['unflushed-rows', 'list-order'].includes(code))
    ?.message;

const DOUBTS = [cachedRanks, heldSums, racingWakes, openOrder, lateOnBothSides, knownDifference];

export function doubtAbout(run: Run, id: string, sets: readonly Option[]): string | undefined {
  const sink = run.node(id);
  if (!sink) return undefined;
  const random = chanceAt(run, sink);
  if (random)
    return `${random}() gives other values in each run. To check the rest, put a constant in its place.`;
  const nodes = [...upstreamOf(sink).toReversed(), sink];
  return nodes.flatMap((node) => DOUBTS.flatMap((doubt) => doubt(node, run, sets) || []))[0];
}
