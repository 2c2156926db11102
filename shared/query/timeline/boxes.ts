import { firstIndex } from '../../base/search';
import { shorten } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { holdsCounts, holdsSessions, holdsWindows, type GraphNode } from '../../schema/graph';
import type { ReadonlyColumn } from '../../trace/column';
import type { Closing } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { NO_ENTRY } from '../../trace/logs/entries';
import type { Run } from '../../trace/reader/run';
import { frameReaching } from '../../trace/reader/watermarks';
import { keyTest, perKey } from './keys';
import { sampleOf, type Lens, type TwoClocks } from './viewport';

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
}

/** Whether the windows of all keys begin and end together. */
const isAligned = (node: GraphNode): boolean => !holdsSessions(node) && !holdsCounts(node);

const groupsOf = perKey((run, node, key): Groups => {
  const { entries } = run.of(node);
  const aligned = isAligned(node);
  const [first, last, wanted] = [[] as number[], [] as number[], keyTest(run, key)];
  // By bounds, the group that is open. Neighbouring entries mostly share theirs, which saves naming them again.
  const open = new Map<string, number>();
  let [bounds, previous] = ['', NO_ENTRY];
  for (let entry = 0; entry < entries.length; entry++) {
    if (!wanted(entries.key.at(entry))) continue;
    const same = (of: ReadonlyColumn): boolean => of.at(entry) === of.at(previous);
    if (aligned && !(same(entries.start) && same(entries.end)))
      bounds = `${entries.start.at(entry)} ${entries.end.at(entry)}`;
    previous = entry;

    const group = open.get(bounds);
    if (group === undefined || entries.closed.at(last[group]!) < entries.opened.at(entry)) {
      if (aligned) open.set(bounds, first.length);
      first.push(entry);
      last.push(entry);
    } else if (entries.closed.at(entry) > entries.closed.at(last[group]!)) last[group] = entry;
  }
  let latest = 0;
  return {
    first,
    last,
    allClosed: last.map((entry) => (latest = Math.max(latest, entries.closed.at(entry)))),
  };
});

/** Undefined if there are too many to tell apart. */
export function boxesOf(
  run: Run,
  node: GraphNode,
  lens: Lens<TwoClocks>,
  key: string | undefined,
): WindowBox[] | undefined {
  if (!holdsWindows(node)) return [];
  const { frames } = run;
  const reader = run.of(node);
  const { entries } = reader;
  const { first, last, allClosed } = groupsOf(run, node, key);
  const [earliest, latest] = [frames.upTo(lens.processing[0] - 1), frames.upTo(lens.processing[1])];
  const from = firstIndex(0, first.length, (group) => allClosed[group]! >= earliest);
  const to = firstIndex(from, first.length, (group) => entries.opened.at(first[group]!) > latest);
  if (to - from > MOST_CANDIDATES) return undefined;

  const byClock = node.time.domain === 'processing';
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
    const { opened, end, due, expires } = reader.entry(entry);
    const { subtask, closed, closing } = reader.entry(last[group]!);
    const owner = isAligned(node) ? '' : shorten(namingOf(run).keyText(node, entries.key.at(entry)), 16);
    return {
      entry,
      start: entries.start.at(entry),
      end,
      openedAt: at(opened),
      passedAt: byClock
        ? Infinity
        : at(frameReaching(run, reader.watermarkOf(subtask), due ?? expires, opened)),
      closedAt: at(closed),
      closing,
      parts: holdsSessions(node) ? reader.partsOf(entry) : 0,
      label: owner || namingOf(run).span(reader.entry(entry)),
    };
  });
}
