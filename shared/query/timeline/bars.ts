import { compareValues } from '../../base/values';
import { shorten } from '../../base/words';
import { formatValue, namingOf } from '../../explanation/naming';
import { aggregateFields, holdsWindows, isStateful, type GraphNode } from '../../schema/graph';
import { ints, type Column } from '../../trace/column';
import type { Firing } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { NO_RECORD, type Timing } from '../../trace/records';
import { keyTest, perKey } from './keys';
import { indexesIn, lengthOfRange, sampleOf, showsDelay, slicesIn, type Lens } from './viewport';

const MOST_PANES = 3000;
const MOST_BARS = 400;
const TAGS_PER_BAR = 12;
/** In pixels: in a crowd, the first and last pane of each such slice stand for it. */
const SLICE = 6;

/** One key's pane. */
export interface Tag {
  record: number;
  frame: number;
  text: string;
  /** Set if that shortens the user's text. */
  title?: string;
  /** Whether the filter after the window let it through. */
  passed: boolean;
  /** The frame that takes it back. */
  retracted: number;
}

/** The panes that fired together for one span of time. */
export interface Bar {
  start: number;
  end: number;
  at: number;
  frame: number;
  timing: Timing;
  /** The first of them. */
  record: number;
  /** The first few of `panes`; none in a crowd. */
  tags: Tag[];
  panes: number;
}

export interface Bars {
  bars: Bar[];
  /** How many fire in the processing time in view, of which a crowd's bars are only a sample. */
  panes: number;
}

/** A window's firings for a key, but for retractions. Where a window gives each of its rows back, the first stands for all. */
const panesOf = perKey((run, node, key): { index: Column; frame: Column } => {
  const { firings: panes, entries } = run.of(node);
  const [index, frame, wanted] = [ints(), ints(), keyTest(run, key)];
  for (let pane = 0; pane < panes.frame.length; pane++) {
    const [entry, record] = [panes.entry.at(pane), panes.record.at(pane)];
    if (!wanted(entries.key.at(entry)) || run.records.isRetraction(record)) continue;
    if (pane > 0 && entry === panes.entry.at(pane - 1) && run.records.parent(record) !== NO_RECORD) continue;
    index.push(pane);
    frame.push(panes.frame.at(pane));
  }
  return { index, frame };
});

function tagOf(run: Run, { node, record, frame, entry }: Firing): Tag {
  const [aggregate] = aggregateFields(node);
  const value = aggregate === undefined ? '' : namingOf(run).value(record, aggregate);
  const rounded = typeof value === 'number' && Math.abs(value) >= 1 ? Math.round(value * 100) / 100 : value;
  const gate = node.outputs.find(({ late, to }) => !late && isGate(to))?.to;
  const [key, result] = [namingOf(run).keyText(node, entry.key), formatValue(rounded)];
  // A key that ends in a digit would run on into its number.
  const gap = /\d$/.test(key) && result !== '' ? ': ' : ' ';
  const whole = [key, result].join(gap).trim();
  const text = [shorten(key, 10), typeof value === 'number' ? result : shorten(result, 12)].join(gap).trim();
  return {
    record,
    frame,
    text,
    title: text === whole ? undefined : whole,
    passed: gate !== undefined && run.of(gate).sent.record.indexesOf(record).length > 0,
    retracted: run.of(node).retractedAt(record),
  };
}

/** Whether a node lets only some records through, each on its own merits. */
function isGate(node: GraphNode): boolean {
  return node.type.passes === 'some' && node.type.outputs !== 'none' && !isStateful(node);
}

export function barsIn(run: Run, node: GraphNode, lens: Lens, key: string | undefined): Bars {
  if (!holdsWindows(node)) return { bars: [], panes: 0 };
  const { firings: panes, entries } = run.of(node);
  const own = panesOf(run, node, key);
  const range = indexesIn(run, own.frame, lens.processing);
  const places =
    lengthOfRange(range) > MOST_PANES
      ? slicesIn(run, own.frame, lens, SLICE).flatMap(([from, to]) => [from, to - 1])
      : sampleOf(range, Infinity);
  const [left, right] = showsDelay(lens) || node.time.domain !== 'event' ? [-Infinity, Infinity] : lens.event;
  const bars = new Map<string, Bar & { shown: number[] }>();
  for (const place of places) {
    const pane = own.index.at(place);
    const { timing } = run.records.pane(panes.record.at(pane))!;
    const [entry, frame] = [panes.entry.at(pane), panes.frame.at(pane)];
    const [start, end, at] = [entries.start.at(entry), entries.end.at(entry), run.frames.at.at(frame)];
    if (end <= left || start >= right) continue;
    // The Delay view has no place for a window's bounds.
    const name = `${showsDelay(lens) ? '' : `${start} ${end}`} ${at} ${timing}`;
    if (!bars.has(name))
      bars.set(name, {
        start,
        end,
        at,
        frame,
        timing,
        record: panes.record.at(pane),
        tags: [],
        panes: 0,
        shown: [],
      });
    if (bars.get(name)!.panes++ < TAGS_PER_BAR) bars.get(name)!.shown.push(pane);
  }
  const all = [...bars.values()];
  const crowded = lengthOfRange(range) > MOST_PANES || all.length > MOST_BARS / 4;
  const drawn = sampleOf([0, all.length], MOST_BARS).map((index) => {
    const { shown, ...bar } = all[index]!;
    return crowded
      ? bar
      : {
          ...bar,
          tags: shown
            .map((pane) => tagOf(run, run.of(node).firing(pane)))
            .sort((a, b) => compareValues(a.text, b.text)),
        };
  });
  return { bars: drawn, panes: lengthOfRange(range) };
}
