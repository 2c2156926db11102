import { isWholeDays } from '../../../base/duration';
import { formatTime } from '../../../base/time-text';
import { Zone } from '../../../base/zone';
import type { Finding } from '../../../explanation/finding';
import { followsSql, upstreamOf, type GraphNode } from '../../../schema/graph';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** The zone of the nearest source before a node that names one other than UTC. */
export function localZoneOf(node: GraphNode): string | undefined {
  return upstreamOf(node)
    .flatMap((each) => (each.inputs.length === 0 ? [each.time.zone] : []))
    .find((zone) => zone !== 'UTC');
}

const SESSION_ZONE = "'table.local-time-zone'";

function notice({ id }: GraphNode, message: string): Finding[] {
  return [{ code: 'utc-days', severity: 'notice', node: id, message }];
}

/** A source's zone says how its times are read, not where a window's days begin. */
export function utcDays(run: Run, node: WindowNode): Finding[] {
  const [shape, zone] = [node.settings.window, localZoneOf(node)];
  const hasDays = shape.kind === 'tumbling' || (shape.kind === 'cumulating' && followsSql(node));
  // An offset or a zone shows that the bounds were chosen.
  if (!hasDays || !isWholeDays(shape.size) || shape.offset !== 0) return [];
  if (shape.timeZone === 'UTC' && run.pipeline.script?.includes(SESSION_ZONE) === false)
    return notice(
      node,
      `The script does not set ${SESSION_ZONE}, so here the days of ${node.name} begin at midnight UTC, and on a cluster at midnight in that machine's zone.`,
    );
  if (!zone || shape.timeZone !== undefined) return [];
  const starts = run.of(node).entries.start.view();
  const start = starts.find((time) => Zone.named(zone).offsetAt(time) !== 0);
  if (start === undefined) return [];
  const clock = formatTime(start, { zone, dated: false }).slice(0, 5);
  const inSql = followsSql(node)
    ? `; in SQL, days follow ${SESSION_ZONE} if the time is a TIMESTAMP_LTZ`
    : '';
  return notice(
    node,
    `${node.name} has no time zone, so its days begin at midnight UTC, which is ${clock} in ${zone}, the zone of its source${inSql}.`,
  );
}
