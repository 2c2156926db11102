import { formatDuration, roughDuration, SECOND } from '../../base/duration';
import { say, toned } from '../../base/sentence';
import { capitalise } from '../../base/words';
import { clockOf, waitsForClock } from '../../explanation/clock-words';
import { namingOf } from '../../explanation/naming';
import { isBounded } from '../../nodes/watermark/type';
import { bareLaneName, hasNoPartition, laneName, lanesInto, lastHeard, pastSieve } from '../../query/lanes';
import { cannotGoIdle } from '../../explanation/script-words';
import { lagOf } from '../../nodes/watermark/settings';
import { heldBackBetween, type GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { frameReaching, holderOf, moverOf } from '../../trace/reader/watermarks';
import { NO_RECORD } from '../../trace/records';
import type { Cause } from './explanation';

/** What put a node's watermark where it stands at a frame. Nothing while it has not moved. */
export function moverCause(run: Run, node: GraphNode, subtask: number, frame: number): Cause[] {
  const name = namingOf(run);
  const { value } = run.of(node).watermarkOf(subtask).at(frame);
  if (value === -Infinity) return [];
  const mover = moverOf(run, node, subtask, frame);
  const [when, to, clock] = [name.at(mover.frame), name.watermark(value), clockOf(run).name];
  if (value === Infinity)
    return [
      {
        frame: mover.frame,
        sentence: say`At ${when} the input ended, and the drain sent ${clock} to infinity. A live stream would go on waiting.`,
      },
    ];
  if (mover.cause === NO_RECORD)
    return [{ frame: mover.frame, sentence: say`At ${when}, ${clock} moved to ${to}.` }];

  const row = name.record(mover.cause);
  const time = run.records.time(mover.cause);
  const lanes = run.graph.run.engine === 'flink' ? lanesInto(run, node) : [];
  const active = lanes.filter((lane) => !lane.log.at(mover.frame).idle).length;
  const rank =
    active === 0
      ? 'the furthest once all were idle'
      : active < lanes.length
        ? 'the slowest that was not idle'
        : lanes.length > 2
          ? 'the slowest'
          : 'the slower one';
  const via = lanes.length > 1 ? `${laneName(run, mover)}, ${rank}, and with it ` : '';
  const came = run.of(mover.node).lastReceptionOf(mover.cause, mover.frame)?.frame ?? mover.frame;
  const at = run.frames.at.at(came);
  const who = say`${toned('strong', row)} (event time ${name.time(time)})`;
  // The row's own lane may have been there for long, while another held the watermark back.
  const held = lanes.find(({ node: maker, partition, log }) => {
    const [then, now] = [log.at(came), log.at(mover.frame)];
    const isOwn = maker === mover.node && partition === mover.partition;
    return !isOwn && !then.idle && then.value < value && (now.idle || now.value >= value);
  });
  return [
    {
      frame: mover.frame,
      sentence:
        held && run.frames.at.at(mover.frame) > at
          ? say`At ${when}, ${laneName(run, held)} ${held.log.at(mover.frame).idle ? 'went idle' : 'caught up'}, and ${clock} moved to ${to}, where ${who} had put ${laneName(run, mover)}.`
          : say`At ${when}, ${who} moved ${via}${clock} to ${to}.`,
      callout: {
        kind: 'row',
        time,
        at,
        title: `${capitalise(row)} moved ${clockOf(run).moved}`,
        detail: `to ${name.time(value)}, at ${when}`,
      },
    },
  ];
}

/** What a node's watermark waits for at a frame, to get to `due`. */
export function waitingCause(run: Run, node: GraphNode, frame: number, due: number): Cause {
  const name = namingOf(run);
  const holder = holderOf(run, node, frame);
  if (!waitsForClock(run)) return { frame, sentence: say`It waits for its batch to end.` };
  if (run.graph.run.engine !== 'flink')
    return {
      frame,
      sentence: say`Only a newer row can move ${clockOf(run).name} on, to ${name.watermark(due)}.`,
    };
  if (holder.node.inputs.length === 0)
    return {
      frame,
      sentence: say`No watermark node lies between ${holder.node.name} and ${node.name}, so event time stands still.`,
    };

  const lane = toned('strong', capitalise(bareLaneName(run, holder)));
  const now = run.frames.at.at(frame);
  const heard = lastHeard(run, holder, now);
  const silence = !heard
    ? `It has had no row${pastSieve(holder)} yet`
    : `Its last row, ${name.record(heard.record)}, came ${now === heard.at ? 'just now' : `${roughDuration(now - heard.at)} ago`}`;
  if (!isBounded(holder.node))
    return {
      frame,
      sentence: say`${lane} holds the watermark, which ${holder.node.name} has not moved that far.`,
    };
  const { idleAfter, maxAhead } = holder.node.settings;
  if (hasNoPartition(run, holder))
    return {
      frame,
      sentence: say`${lane}, which has no partition, holds the watermark back. It will never get a row, ${idleAfter === undefined ? `and ${cannotGoIdle(run)}` : `and goes idle only after ${formatDuration(idleAfter)}`}.`,
    };
  const held = heldBackBetween(holder.node, node);
  const further =
    held > 0 ? ` A join on the way keeps the watermark ${formatDuration(held)} further behind.` : '';
  const heeded =
    maxAhead === undefined ? '' : ` that is at most ${formatDuration(maxAhead)} ahead of the clock`;
  const idle =
    lanesInto(run, node).length < 2
      ? ''
      : idleAfter === undefined
        ? `, and ${cannotGoIdle(run)}`
        : `, or must be silent for ${formatDuration(idleAfter)}`;
  return {
    frame,
    sentence: say`${lane} holds the watermark back. It needs a row of ${name.time(due + held + lagOf(holder.node.settings))} or later${heeded}${idle}. ${silence}.${further}`,
  };
}

/** The lane that kept a window waiting after the others had passed its end, if that was for long. */
export function stallCause(run: Run, node: GraphNode, due: number, opened: number, fired: number): Cause[] {
  const lanes = run.graph.run.engine === 'flink' ? lanesInto(run, node) : [];
  if (lanes.length < 2) return [];
  const passed = lanes
    .map((lane) => ({
      lane,
      frame: Math.min(fired, frameReaching(run, lane.log, due + heldBackBetween(lane.node, node), opened)),
    }))
    .sort((a, b) => a.frame - b.frame);
  const [first, last] = [passed[0]!, passed.at(-1)!];
  const waited = run.frames.at.at(fired) - run.frames.at.at(first.frame);
  if (waited < SECOND) return [];
  const idle = last.lane.log.at(fired).idle ? ', until that went idle' : '';
  const sentence = say`At ${namingOf(run).at(first.frame)}, ${laneName(run, first.lane)} had passed its end, but ${toned('strong', laneName(run, last.lane))} kept it waiting ${roughDuration(waited)} more${idle}.`;
  return [{ frame: first.frame, sentence }];
}
