import { firstIndex } from '../../base/search';
import { shorten } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import { NEVER } from '../../trace/frames';
import { frameReaching } from '../../trace/lineage';
import type { Run } from '../../trace/run';
import { keyTest, perKey } from './keys';
import { sampleOf, type Lens } from './viewport';

const MOST_BOXES = 500;
const MOST_CANDIDATES = 5000;
/** In pixels. */
const NARROWEST = 3;

/** A window, or those of all keys that share its bounds. Its other times are processing times, infinite for never. */
export interface WindowBox {
  entry: number;
  start: number;
  end: number;
  openedAt: number;
  /** When the watermark reached its end. From then on it takes late rows. */
  passedAt: number;
  closedAt: number;
  closing: Closing;
  /** For a session, how many it was made of. */
  parts: number;
  label: string;
}

interface Groups {
  /** The first entry of each, and the one that closed last. */
  first: number[];
  last: number[];
  /** For each, the latest frame at which it or an earlier one closed. */
  allClosed: number[];
  parts: Uint16Array;
}

const groupsOf = perKey((run, node, key): Groups => {
  const { entries } = run.logs[node.index]!;
  const aligned = isA(node, window) && node.settings.window.kind !== 'session';
  const [first, last, wanted] = [[] as number[], [] as number[], keyTest(run, key)];
  const [open, parts] = [new Map<number, number>(), new Uint16Array(entries.length)];
  for (let entry = 0; entry < entries.length; entry++) {
    if (!wanted(entries.key.at(entry))) continue;
    if (entries.closing.at(entry) === Closing.Merged) parts[entries.into.at(entry)]!++;
    const group = aligned ? open.get(entries.start.at(entry)) : undefined;
    if (group === undefined || entries.closed.at(last[group]!) < entries.opened.at(entry)) {
      if (aligned) open.set(entries.start.at(entry), first.length);
      first.push(entry);
      last.push(entry);
    } else if (entries.closed.at(entry) > entries.closed.at(last[group]!)) last[group] = entry;
  }
  let latest = 0;
  return {
    first,
    last,
    parts,
    allClosed: last.map((entry) => (latest = Math.max(latest, entries.closed.at(entry)))),
  };
});

/** Undefined if there are too many to tell apart. */
export function boxesOf(
  run: Run,
  node: GraphNode,
  lens: Lens,
  key: string | undefined,
): WindowBox[] | undefined {
  if (!isA(node, window)) return [];
  const { frames } = run;
  const { entries, watermark } = run.logs[node.index]!;
  const { first, last, allClosed, parts } = groupsOf(run, node, key);
  const [earliest, latest] = [frames.upTo(lens.processing[0] - 1), frames.upTo(lens.processing[1])];
  const from = firstIndex(0, first.length, (group) => allClosed[group]! >= earliest);
  const to = firstIndex(from, first.length, (group) => entries.opened.at(first[group]!) > latest);
  if (to - from > MOST_CANDIDATES) return undefined;

  const byClock = node.settings.time === 'processing';
  const [[left, right], pixels] = byClock ? [lens.processing, lens.height] : [lens.event, lens.width];
  const inView = sampleOf([from, to], Infinity).filter((group) => {
    const entry = first[group]!;
    return (
      entries.start.at(entry) < right &&
      entries.end.at(entry) > left &&
      entries.closed.at(last[group]!) >= earliest
    );
  });
  const isWide = (entry: number): boolean =>
    (entries.end.at(entry) - entries.start.at(entry)) / (right - left) >= NARROWEST / pixels;
  if (inView.length > MOST_BOXES || (inView.length > 40 && !inView.some((group) => isWide(first[group]!))))
    return undefined;

  const at = (frame: number): number => (frame === NEVER ? Infinity : frames.at.at(frame));
  return inView.map((group) => {
    const entry = first[group]!;
    const [opened, end] = [entries.opened.at(entry), entries.end.at(entry)];
    const owner =
      node.settings.window.kind === 'session' ? shorten(run.keys.text(entries.key.at(entry)), 16) : '';
    return {
      entry,
      start: entries.start.at(entry),
      end,
      openedAt: at(opened),
      passedAt: byClock ? Infinity : at(frameReaching(run, watermark, end - 1, opened)),
      closedAt: at(entries.closed.at(last[group]!)),
      closing: entries.closing.at(last[group]!) as Closing,
      parts: parts[entry]!,
      label: owner || namingOf(run).span(node, entry),
    };
  });
}
