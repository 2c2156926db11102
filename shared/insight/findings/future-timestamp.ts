import { MINUTE, roughDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import { capitalise, count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import type { Events } from '../../input/events';
import { isBounded, type WatermarkNode } from '../../nodes/watermark/type';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { layoutOf } from '../../trace/reader/watermarks';
import { NO_RECORD } from '../../trace/records';

/** A source's rows that are over a minute ahead of both neighbours and of their own arrival, with by how much. */
const leadsIn = memo(
  ({ order, eventTimes, arrivalTimes, arrivalField }: Events): [row: number, lead: number][] => {
    const leads: [number, number][] = [];
    const hasArrival = arrivalField !== undefined;
    // The first row has one neighbour, so only its arrival can speak against it. The last harms no one.
    for (let at = hasArrival ? 0 : 1; at < order.length - 1; at++) {
      const row = order[at]!;
      const next = eventTimes[order[at + 1]!]!;
      if (eventTimes[row]! - next <= MINUTE) continue;
      const previous = at > 0 ? eventTimes[order[at - 1]!]! : -Infinity;
      const lead = eventTimes[row]! - Math.max(previous, next, hasArrival ? arrivalTimes[row]! : -Infinity);
      if (lead > MINUTE) leads.push([row, lead]);
    }
    return leads;
  },
);

/** The same of all sources, by record. */
function rowsFromTheFuture({ records }: Run): Map<number, number> {
  return new Map(
    records.sources.flatMap(({ first, events }) =>
      leadsIn(events).map(([row, lead]) => [first + row, lead] as const),
    ),
  );
}

/** The records that a watermark had passed only because of such rows, and where the first such row was taken. */
function passedBy(
  run: Run,
  node: WatermarkNode,
  suspects: ReadonlyMap<number, number>,
): { victims: number; culprit: number } {
  const { records, frames } = run;
  const { received, watermark } = run.of(node);
  const layout = layoutOf(run, node);
  const flink = run.graph.run.engine === 'flink';
  const { delay } = node.settings;
  const maxAhead = (flink ? node.settings.maxAhead : undefined) ?? Infinity;
  const fresh = (): { honest: number; lead: number; leader: number }[] =>
    layout.lanes.map(() => ({
      honest: -Infinity,
      lead: -Infinity,
      leader: NO_RECORD,
    }));
  let [lanes, attempt, victims, culprit] = [fresh(), 0, 0, NO_RECORD];
  for (let index = 0; index < received.length; index++) {
    const [frame, record] = [received.frame.at(index), received.record.at(index)];
    // Only Flink forgets its watermarks in a crash.
    while (flink && frame > run.attempts[attempt]!.crashed) [lanes, attempt] = [fresh(), attempt + 1];
    const lane = lanes[layout.laneOf(record)]!;
    const time = records.time(record);
    const onTime = time >= lane.honest - delay;
    if (onTime && time < lane.lead - delay && time <= watermark.at(frame).value) {
      if (victims++ === 0) culprit = lane.leader;
    }
    if (time - frames.at.at(frame) > maxAhead) continue;
    if (!suspects.has(records.origin(record))) lane.honest = Math.max(lane.honest, time);
    else if (time > lane.lead) [lane.lead, lane.leader] = [time, index];
  }
  return { victims, culprit };
}

export const futureTimestamp: Detector = (run) => {
  const suspects = run.graph.run.engine === 'batch' ? undefined : rowsFromTheFuture(run);
  if (!suspects?.size) return [];
  return run.graph.nodes.filter(isBounded).flatMap((node) => {
    const { victims, culprit } = passedBy(run, node, suspects);
    if (victims === 0) return [];
    const naming = namingOf(run);
    const mark = markOf(run.of(node).reception(culprit));
    const lead = roughDuration(suspects.get(run.records.origin(mark.record))!);
    const who = suspects.size > 1 ? `it and ${count(suspects.size - 1, 'more such row')} ` : '';
    return {
      code: 'future-timestamp',
      severity: 'warning',
      node: node.id,
      message: `${capitalise(naming.record(mark.record))} is dated ${naming.time(run.records.time(mark.record))}, ${lead} ahead of the rows around it, and ${who}pushed the watermark past ${count(victims, 'row that was', 'rows that were')} on time.`,
      frame: mark.frame,
      mark,
      amount: victims,
    };
  });
};
