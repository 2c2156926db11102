// Why Flink's results may differ from the replay's, though neither is at fault.

import { identity } from '../../base/values';
import { findingsOf } from '../../insight/findings';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { watermark } from '../../nodes/watermark/type';
import {
  isA,
  isStateful,
  isWatermarkDriven,
  sourcesOf,
  upstreamOf,
  type GraphNode,
} from '../../schema/graph';
import { isUniqueBy } from '../../schema/stream';
import type { Run } from '../../trace/reader/run';
import { chanceAt } from './chance';

/** The findings that say where a real job's results hang on its timing. */
const OPEN_IN_FLINK = ['unflushed-rows', 'list-order'];

const BY_ORDER = /\b(?:(?:FIRST|LAST)_VALUE|LISTAGG|(?:JSON_)?ARRAY_?AGG|LAG)\s*\(|"fn":"(?:first|last)"/i;

/** For a node that goes by the order of its records, the fields in which two must be equal for that to decide. */
function tiedBy(node: GraphNode): readonly string[] | undefined {
  const { type, settings, stream, key = [] } = node;
  const { orderBy, frame } = settings as { orderBy?: { field: string }[]; frame?: { kind: string } };
  const own = overwriteKeyOf(node);
  if (own) return isUniqueBy(stream, own) ? undefined : own;
  if (orderBy) return [...key, ...orderBy.map(({ field }) => field)];
  const counts = frame !== undefined && frame.kind !== 'allTimes';
  return type.materializes ||
    type.state?.makes === 'match' ||
    counts ||
    BY_ORDER.test(JSON.stringify(settings))
    ? key
    : undefined;
}

/** Whether a node chose between records of one instant, whose order after state or a second input is Flink's own. */
function choseByOrder(run: Run, node: GraphNode): boolean {
  const readers = tiedBy(node)?.map((field) => run.records.reader(field));
  if (!readers || !upstreamOf(node).some((each) => isStateful(each) || each.inputs.length > 1)) return false;
  const { frame, record } = run.of(node).received;
  const seen = new Set<string>();
  return record.view().some((own, index) => {
    if (run.records.isRetraction(own)) return false;
    const tie = identity([run.frames.at.at(frame.at(index)), ...readers.map((read) => read(own))]);
    return seen.size === seen.add(tie).size;
  });
}

/** Whether a row behind the watermark reached both sides of an interval join, of which only one may keep it. */
function racedItself(run: Run, node: GraphNode): boolean {
  const [left, right] = node.inputs.map(({ from }) => sourcesOf(from));
  if (node.time.holdsBack === undefined || !left!.some((source) => right!.includes(source))) return false;
  const { received, watermark: own } = run.of(node);
  return received.record
    .view()
    .some((record, index) => run.records.time(record) <= own.at(received.frame.at(index)).value);
}

/** Whether one subtask of its source can go idle while another moves the watermark on. */
function idlesApart(node: GraphNode): boolean {
  const subtasks = node.inputs[0]?.from.settings.parallelism as number | undefined;
  return isA(node, watermark) && node.settings.idleAfter !== undefined && (subtasks ?? 1) > 1;
}

function doubtAt(run: Run, node: GraphNode, script: string): string | undefined {
  const { name, type, settings } = node;
  if (type.rankField && settings.ttl !== undefined)
    return `Flink also keeps the rows of ${name} in a cache, which goes by the system clock and so forgot nothing here. To check the rest, remove the time to live.`;
  if (isWatermarkDriven(node) && upstreamOf(node).some(idlesApart) && !/'ONE_PHASE'/i.test(script))
    return `Flink may first sum up the rows of ${name} in each subtask of the source, and loses those that an idle one still holds, unless a checkpoint sends them on. The replay keeps them, and this run takes no checkpoints. To rule that out, SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE'.`;
  if (choseByOrder(run, node))
    return `${name} goes by the order of rows that reach it at one instant, and Flink promises none.`;
  if (racedItself(run, node))
    return `A late row reaches both sides of ${name}. Whether it pairs with itself depends on which side Flink reads first.`;
  return findingsOf(run).find(({ code, node: id }) => id === node.id && OPEN_IN_FLINK.includes(code))
    ?.message;
}

/** `script` is what Flink ran. */
export function doubtAbout(run: Run, id: string, script: string): string | undefined {
  const sink = run.graph.nodes.find((node) => node.id === id);
  if (!sink) return undefined;
  const random = chanceAt(run, sink);
  if (random)
    return `${random}() gives other values in each run. To check the rest, put a constant in its place.`;
  return [...upstreamOf(sink).toReversed(), sink].map((node) => doubtAt(run, node, script)).find(Boolean);
}
