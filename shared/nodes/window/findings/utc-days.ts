import { isWholeDays } from '../../../base/duration';
import { formatTime } from '../../../base/time-text';
import { Zone } from '../../../base/zone';
import type { Finding } from '../../../explanation/finding';
import { upstreamOf, type GraphNode } from '../../../schema/graph';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** The zone of the nearest source before a node that names one other than UTC. */
export function localZoneOf(node: GraphNode): string | undefined {
  return upstreamOf(node)
    .flatMap((each) => (each.inputs.length === 0 ? [each.time.zone] : []))
    .find((zone) => zone !== 'UTC');
}

/** A source's zone says how its times are read, not where a window's days begin. */
export function utcDays(run: Run, node: WindowNode): Finding[] {
  const [shape, zone] = [node.settings.window, localZoneOf(node)];
  if (!zone || shape.kind !== 'tumbling' || !isWholeDays(shape.size)) return [];
  // Either setting shows that the bounds were chosen.
  if (shape.timeZone !== undefined || shape.offset !== 0) return [];
  const starts = run.of(node).entries.start.view();
  const start = starts.find((time) => Zone.named(zone).offsetAt(time) !== 0);
  if (start === undefined) return [];
  const clock = formatTime(start, { zone, dated: false }).slice(0, 5);
  return [
    {
      code: 'utc-days',
      severity: 'notice',
      node: node.id,
      message: `${node.name} has no time zone, so its days begin at midnight UTC, which is ${clock} in ${zone}, the zone of its source.`,
    },
  ];
}
