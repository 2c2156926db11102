import { roughDuration } from '../../base/duration';
import { capitalise, count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { spread } from '../../input/steps';
import { source } from '../../nodes/source/type';
import { isBounded } from '../../nodes/watermark/type';
import { laneName, lanesInto } from '../../query/lanes';
import { holdsWindows, isA, isWatermarkDriven } from '../../schema/graph';
import { lastInputFrame } from '../../trace/reader/end-of-input';

const FRAMES_SAMPLED = 256;

/** In a backfill, a partition far ahead of the slowest opens windows that nothing can close yet. */
export const racingPartition: Detector = (run) =>
  run.graph.nodes.filter(holdsWindows).flatMap((node) => {
    if (run.graph.run.engine !== 'flink' || !isWatermarkDriven(node)) return [];
    const lanes = lanesInto(run, node).filter(({ node: clock }) => {
      const feeder = clock.inputs[0]?.from;
      const unaligned = isBounded(clock) && clock.settings.maxDrift === undefined;
      return unaligned && feeder && isA(feeder, source) && feeder.settings.backfill !== undefined;
    });
    let widest = { lead: 2 * node.time.windows!.length, frame: 0, lane: -1 };
    for (const frame of lanes.length > 1 ? spread(lastInputFrame(run) + 1, FRAMES_SAMPLED) : []) {
      const values = lanes.map((lane) => lane.log.at(frame).value);
      const ahead = Math.max(...values);
      const lead = ahead - Math.min(...values.filter(Number.isFinite));
      if (lead > widest.lead) widest = { lead, frame, lane: values.indexOf(ahead) };
    }
    if (widest.lane < 0) return [];
    const held = count(run.of(node).entries.countAt(widest.frame), 'window');
    return {
      code: 'racing-partition',
      severity: 'notice',
      node: node.id,
      message: `${capitalise(laneName(run, lanes[widest.lane]!))} races ${roughDuration(widest.lead)} ahead of the slowest in this backfill, with no max drift to pause it, so ${node.name} holds ${held} at once.`,
      frame: widest.frame,
    };
  });
