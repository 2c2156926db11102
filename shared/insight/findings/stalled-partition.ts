import { roughDuration } from '../../base/duration';
import { capitalise, count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { cannotGoIdle } from '../../explanation/script-words';
import { laneName, lastHeard, pastSieve } from '../../query/lanes';
import { lastInputFrame } from '../../trace/reader/end-of-input';
import { finalStall, waitingNoun, watermarkReaders } from './stalls';

export const stalledPartition: Detector = (run) =>
  watermarkReaders(run).flatMap((node) => {
    const stall = finalStall(run, node);
    if (!stall) return [];
    const naming = namingOf(run);
    const [first, ...rest] = stall.lanes.map((lane) => laneName(run, lane));
    const heard = lastHeard(run, stall.lanes[0]!, Infinity);
    const past = pastSieve(stall.lanes[0]!);
    const silence = heard
      ? `had no data${past} for the last ${roughDuration(run.arrivals[1] - heard.at)}, since ${naming.record(heard.record)},`
      : `never had data${past}`;
    const also = rest.length > 0 ? ` (with ${list(rest, 'and', 3)})` : '';
    return {
      code: 'stalled-partition',
      severity: 'warning',
      node: node.id,
      message: `${capitalise(first!)} ${silence} and ${cannotGoIdle(run)}, so it holds back${also} ${count(stall.entries.length, waitingNoun(node))} at ${node.name} that the others, at ${naming.time(stall.others.watermark)}, have passed.`,
      frame: lastInputFrame(run),
      mark: { kind: 'entry', node: node.id, entry: stall.entries[0]! },
      amount: stall.entries.length,
    };
  });
