import { formatDuration } from '../../base/duration';
import { say, toned, type Sentence } from '../../base/sentence';
import { count, shorten } from '../../base/words';
import { isNullKey } from '../../engine/kafka-streams/processor';
import type { Step } from '../../explanation/step';
import { filter } from '../../nodes/filter/type';
import { deliveriesOf, Ending } from '../../nodes/sink/deliveries';
import { sink } from '../../nodes/sink/type';
import { assignerFor } from '../../nodes/window/assigners';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { Fate } from '../../trace/node-log';
import { clockName } from '../lateness';

/** A record reaching one node. */
export interface Take {
  node: GraphNode;
  /** An index into the node's `taken`. */
  index: number;
  record: number;
  key: number;
  fate: Fate;
}

function interest({ node, fate }: Take): number {
  if (fate === Fate.Dropped) return 4;
  if (node.type.group === 'Stateful') return 3;
  if (node.type.outputs === 'none') return 2;
  return fate === Fate.Taken ? 0 : 1;
}

/** Of all the nodes that a frame's record reached, the one with the most to tell; else the furthest. */
export function mainTake({ run, frame }: Step): Take | undefined {
  let main: Take | undefined;
  for (const node of run.graph.nodes) {
    const { taken } = run.logs[node.index]!;
    const index = taken.frame.countUpTo(frame - 1);
    if (index === taken.frame.length || taken.frame.at(index) !== frame) continue;
    const take = {
      node,
      index,
      record: taken.record.at(index),
      key: taken.key.at(index),
      fate: taken.fate.at(index) as Fate,
    };
    if (!main || interest(take) > interest(main) || interest(main) === 0) main = take;
  }
  return main;
}

/** What became of a result in the frame that emitted it, as a clause to append. */
export function onward(step: Step): Sentence {
  const take = mainTake(step);
  return take ? say`; it ${describeTake(step, take)}` : [];
}

/** The rest of a sentence whose subject is the record. */
export function describeTake(step: Step, take: Take): Sentence {
  const { run, name, frame } = step;
  const { node, fate } = take;
  const log = run.logs[node.index]!;
  const watermark = name.watermark(log.watermark.at(frame).value);
  if (
    fate === Fate.Filtered &&
    run.graph.run.engine === 'kafka-streams' &&
    isNullKey(run, take.key) &&
    node.type.group === 'Stateful'
  ) {
    return say`was passed over at ${node.name}, since Kafka Streams skips a null key`;
  }
  if (isA(node, window)) return inWindow(step, take);
  if (isA(node, sink)) return written(step, take);
  if (isA(node, filter) && fate === Fate.Filtered) return say`did not pass ${shorten(node.settings.where)}`;
  const side = log.taken.input.at(take.index) === 0 ? 'left' : 'right';
  const sent = log.sent.frame.indexesOf(frame);
  switch (node.type.name) {
    case 'join':
      if (fate === Fate.Dropped)
        return say`was ${dropped(node)} because the join's watermark, ${watermark}, had passed it`;
      if (sent.length === 0) return say`found no match yet, and waits on the ${side} side of ${node.name}`;
      if (sent.length > 1)
        return say`${toned('on-time', 'paired')} with ${count(sent.length, 'record')} at ${node.name}`;
      return say`${toned('on-time', 'paired')} with ${name.record(run.records.parents(log.sent.record.at(sent[0]!))[side === 'left' ? 1 : 0]!)}`;
    case 'enrich': {
      if (side === 'right') return say`became its key's version in ${node.name}`;
      if (fate === Fate.Filtered) return say`found no version in ${node.name}, and was left out`;
      if (sent.length === 0)
        return say`waits at ${node.name} for the watermark, now ${watermark}, to ${fate === Fate.Late ? 'move' : 'reach it'}`;
      const version = run.records.parents(log.sent.record.at(sent[0]!))[1];
      return version === undefined
        ? say`left with no version`
        : say`met the latest version, ${name.record(version)}`;
    }
    case 'trailing':
      if (fate === Fate.Dropped)
        return say`was ${dropped(node)} because ${node.name} had already moved past that time for its key`;
      return say`waits at ${node.name} for the watermark, now ${watermark}, to ${fate === Fate.Late ? 'move' : 'reach it'}`;
    case 'dedupe':
      if (fate === Fate.Dropped)
        return say`was ${dropped(node)} because the watermark, ${watermark}, had passed it`;
      return fate === Fate.Duplicate
        ? say`was taken out as a ${toned('strong', 'repeat')}, since ${node.name} still remembers its key`
        : say`passed ${node.name} as the first of its key`;
    default:
      return passedOn(step, node);
  }
}

function dropped(node: GraphNode): Sentence {
  return say`${toned('dropped', 'dropped')}${node.outputs.some((edge) => edge.late) ? ' to the late output' : ''}`;
}

function passedOn({ run, frame, kind }: Step, node: GraphNode): Sentence {
  const edge = node.outputs.find(({ late }) => !late);
  if (!edge) return say`ended at ${node.name}, which feeds nothing`;
  const queue = run.queues[edge.index]!;
  const size = queue.frame.length === 0 ? 0 : queue.size.at(Math.max(0, queue.frame.countUpTo(frame) - 1));
  if (size >= run.graph.run.buffer)
    return say`found the queue to ${edge.to.name} ${toned('late', 'full')}, with ${count(size, 'record')}`;
  if (size > 0) return say`joined the queue to ${edge.to.name}, which holds ${count(size, 'record')}`;
  return kind === FrameKind.Take || edge.to.cost === 0
    ? say`went on to ${edge.to.name}`
    : say`started its ${formatDuration(edge.to.cost)} at ${edge.to.name}`;
}

function inWindow({ run, name, frame }: Step, { node, record, fate }: Take): Sentence {
  if (!isA(node, window)) return [];
  const { writes, entries, watermark: watermarks } = run.logs[node.index]!;
  const watermark = name.watermark(watermarks.at(frame).value);
  if (fate === Fate.Dropped || fate === Fate.Unassigned) {
    const [span] = assignerFor(node.settings.window)(run.records.time(record));
    if (!span)
      return say`fell between two windows${fate === Fate.Dropped ? say` and was ${dropped(node)}` : ''}`;
    const { engine } = run.graph.run;
    const limit = name.time(engine === 'flink' ? span.end - 1 + keptFor(node.settings) : span.end);
    return say`was ${dropped(node)} because ${engine === 'spark' ? "the previous batch's watermark" : clockName(run)}, ${watermark}, had already passed its window's limit of ${limit}`;
  }
  const own = writes.frame.indexesOf(frame).filter((write) => writes.record.at(write) === record);
  if (own.length === 0) return say`reached ${node.name}`;
  const entry = writes.entry.at(own[0]!);
  const isSession = node.settings.window.kind === 'session';
  const which =
    node.settings.window.kind === 'global'
      ? 'the global window'
      : `${isSession ? 'session' : 'window'} ${name.span(node, entry)}`;
  const parts =
    isSession && entries.opened.at(entry) === frame ? entries.closings.indexesOf(frame).length : 0;
  const where =
    own.length > 1
      ? `joined ${own.length} windows, the latest ${name.span(node, entry)}`
      : parts > 0
        ? `${parts > 1 ? `merged ${parts} sessions into` : 'stretched its session to'} ${name.span(node, entry)}`
        : `${run.records.isRetraction(record) ? 'was subtracted from' : entries.opened.at(entry) === frame ? 'opened' : 'joined'} ${which}`;
  if (fate === Fate.Partial)
    return say`${where}, but was ${toned('late', 'too late')} for its earlier windows`;
  if (fate !== Fate.Late) return [where];
  return say`was ${toned('late', 'late')} for the watermark, ${watermark}, but within the allowed lateness, so it ${where}`;
}

function written({ run }: Step, { node, index, record }: Take): Sentence {
  if (!isA(node, sink)) return [];
  const { delivery, readUncommitted } = node.settings;
  if (delivery === 'transactional' && !readUncommitted)
    return say`went into the open transaction of ${node.name}`;
  if (delivery === 'webhook') {
    const ignored = deliveriesOf(run, node).ending[index] === Ending.Ignored;
    return say`called the webhook ${node.name}${ignored ? ', whose receiver knew the key and ignored it' : ''}`;
  }
  const deletes = delivery === 'idempotent' && run.records.isRetraction(record);
  return deletes ? say`deleted its row in ${node.name}` : say`was written to ${node.name}`;
}
