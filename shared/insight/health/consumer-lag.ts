import { memo } from '../../base/memo';
import { Reading } from '../../query/source-progress';
import type { GraphNode } from '../../schema/graph';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { NO_PEAK, type Gauge } from './gauge';

export interface ConsumerLag {
  /** Rows that arrived before now, and that the source has still to read or reread. */
  records: Gauge;
  /** How long ago the oldest of them arrived. */
  time: Gauge;
}

const lagIn = memo((log: NodeLog, run: Run, source: GraphNode): ConsumerLag => {
  const reading = new Reading(run, source);
  const { first, events } = run.records.sources.find(({ node }) => node === source.index)!;
  const { order, arrivalTimes } = events;
  const [frames, records, times] = [log.taken.frame.view(), log.taken.record.view(), run.frames.at.view()];
  let [mostRecords, mostTime] = [NO_PEAK, NO_PEAK];
  /** While partitions are read out of step: for each read, the earliest arrival among it and its attempt's later ones. */
  let oldestFrom: Float64Array | undefined;

  for (const [attempt, { started, crashed }] of run.attempts.entries()) {
    const [from, to] = [log.taken.frame.countUpTo(started - 1), log.taken.frame.countUpTo(crashed)];
    let position = reading.resumedAt[attempt]!;
    let [arrived, inStep] = [0, true];
    for (let read = from; read < to; read++, position++) {
      const row = records[read]! - first;
      const now = times[frames[read]!]!;
      inStep &&= row === order[position];
      if (now === arrivalTimes[row] && inStep) continue;
      while (arrived < order.length && arrivalTimes[order[arrived]!]! < now) arrived++;
      const frame = frames[read]! - 1;
      if (arrived - position > mostRecords.value) mostRecords = { value: arrived - position, frame };
      if (now - arrivalTimes[row]! > mostTime.value) mostTime = { value: now - arrivalTimes[row]!, frame };
    }
    if (inStep) continue;
    oldestFrom ??= new Float64Array(frames.length).fill(Infinity);
    for (let read = to - 1, oldest = Infinity; read >= from; read--)
      oldestFrom[read] = oldest = Math.min(oldest, arrivalTimes[records[read]! - first]!);
  }

  return {
    records: {
      peak: mostRecords,
      valueAt: (frame, time) => Math.max(0, reading.arrivedBefore(time) - reading.positionAt(frame)),
    },
    time: {
      peak: mostTime,
      valueAt(frame, time) {
        const passedOver = oldestFrom?.[log.taken.frame.countUpTo(frame)] ?? Infinity;
        return Math.max(0, time - Math.min(passedOver, reading.arrivalAt(reading.positionAt(frame))));
      },
    },
  };
});

export function consumerLagOf(run: Run, source: GraphNode): ConsumerLag {
  return lagIn(run.logs[source.index]!, run, source);
}
