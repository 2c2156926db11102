import type { Run } from '../../trace/reader/run';
import { filterAt } from './keys';
import { rowsOf, type Rows } from './rows';
import { countBefore, lengthOfRange, type Range } from './viewport';

/** A node's whole run in equal slots of processing time: how many rows came in each. */
export interface Strip {
  rows: number[];
  late: number[];
  lost: number[];
  crashes: number[];
}

export interface StripRequest {
  node: string;
  key?: string;
  processing: Range;
  slots: number;
}

/** Undefined for a node that this run does not have. */
export function stripOf(run: Run, { node: id, key, processing, slots }: StripRequest): Strip | undefined {
  const node = run.node(id);
  if (!node) return undefined;
  const { all, late, lost } = rowsOf(run, node, filterAt(run, node, key));
  const step = lengthOfRange(processing) / slots;
  const counts = ({ frame }: Rows): number[] => {
    const before = (slot: number): number => countBefore(run.frames, frame, processing[0] + slot * step);
    return Array.from({ length: slots }, (_, slot) => before(slot + 1) - before(slot));
  };
  const crashes = Array.from({ length: slots }, () => 0);
  for (const { crashed } of run.attempts.slice(0, -1))
    crashes[Math.floor((run.frames.at.at(crashed) - processing[0]) / step)]!++;
  return { rows: counts(all), late: counts(late), lost: counts(lost), crashes };
}
