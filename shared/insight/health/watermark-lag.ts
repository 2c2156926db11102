import type { GraphNode } from '../../schema/graph';
import { END_OF_DATA } from '../../trace/logs/watermarks';
import type { Run } from '../../trace/reader/run';
import type { Gauge, Peak } from './gauge';

const isReal = (watermark: number): boolean => Math.abs(watermark) < END_OF_DATA;

/** The clock minus a node's watermark. Undefined for a node whose watermark never stands at a real time. */
export function watermarkLagOf(run: Run, node: GraphNode): Gauge | undefined {
  const log = run.of(node).watermark;
  const [frames, values, times] = [log.frame.view(), log.value.view(), run.frames.at.view()];
  let peak: Peak | undefined;
  for (let change = 0; change < frames.length; change++) {
    if (!isReal(values[change]!)) continue;
    const next = frames[change + 1];
    const lag = times[next ?? run.frames.last]! - values[change]!;
    if (!peak || lag > peak.value)
      peak = {
        value: lag,
        frame: next === undefined ? run.frames.last : Math.max(frames[change]!, next - 1),
      };
  }
  const valueAt = (frame: number, time: number): number => {
    const { value } = log.at(frame);
    return isReal(value) ? time - value : NaN;
  };
  return peak && { peak, valueAt };
}
