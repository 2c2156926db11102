import { memo } from '../../base/memo';
import { SourceProgress } from '../../query/source-progress';
import type { GraphNode } from '../../schema/graph';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { NO_PEAK, type Gauge } from './gauge';

export interface ConsumerLag {
  /** Rows that arrived before now, and that the source has still to read or reread. */
  records: Gauge;
  /** How long ago the oldest of them arrived. */
  time: Gauge;
}

const lagIn = memo((log: NodeReader, run: Run, source: GraphNode): ConsumerLag => {
  const progress = new SourceProgress(run, source);
  const { first, events } = run.records.sourceAt(source);
  const { order, arrivalTimes } = events;
  const [frames, records, times] = [
    log.received.frame.view(),
    log.received.record.view(),
    run.frames.at.view(),
  ];
  let [mostRecords, mostTime] = [NO_PEAK, NO_PEAK];
  /** While partitions are read out of step: for each read, the earliest arrival among it and its attempt's later ones. */
  let oldestFrom: Float64Array | undefined;

  for (const [attempt, { started, crashed }] of run.attempts.entries()) {
    const [from, to] = [log.received.frame.countUpTo(started - 1), log.received.frame.countUpTo(crashed)];
    let position = progress.resumedAt[attempt]!;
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

  // A loop ends the run with rows unread, so no read shows how far behind the source was by then.
  if (run.loop) {
    const frame = run.frames.last;
    const [now, position] = [times[frame]!, progress.positionAt(frame)];
    const [unread, age] = [progress.arrivedBefore(now) - position, now - progress.arrivalAt(position)];
    if (unread > mostRecords.value) mostRecords = { value: unread, frame };
    if (age > mostTime.value) mostTime = { value: age, frame };
  }

  return {
    records: {
      peak: mostRecords,
      valueAt: (frame, time) => Math.max(0, progress.arrivedBefore(time) - progress.positionAt(frame)),
    },
    time: {
      peak: mostTime,
      valueAt(frame, time) {
        const passedOver = oldestFrom?.[log.received.frame.countUpTo(frame)] ?? Infinity;
        return Math.max(0, time - Math.min(passedOver, progress.arrivalAt(progress.positionAt(frame))));
      },
    },
  };
});

export function consumerLagOf(run: Run, source: GraphNode): ConsumerLag {
  return lagIn(run.of(source), run, source);
}
