import { count, list } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import { pairsFrom } from '../../explanation/no-matches';
import { someOf } from '../../explanation/remedy';
import { isRecent, typicalTime, yearOf } from '../../input/time/likelihood';
import { visibleRows } from '../../nodes/sink/deliveries';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { isEmpty } from '../../query/empty-sinks';
import { lastRowsInto, lastRowsOf } from '../../query/table/rows';
import { downstreamOf, holdsWindows, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { rowText } from '../compare/tables';
import { findingsOf } from '../findings';
import { lostAt } from '../findings/colliding-ids';

/** What a rerun gained on a finding at a node, which is given as that of the first run. Undefined for nothing. */
type Gain = (before: Run, after: Run, node: GraphNode, code: string) => string | undefined;

const findingsAt = (run: Run, { id }: GraphNode, code: string): Finding[] =>
  findingsOf(run).filter((finding) => finding.code === code && finding.node === id);

const whenGone =
  (words: string): Gain =>
  (_before, after, node, code) =>
    findingsAt(after, node, code).length === 0 ? words : undefined;

const fewer =
  (verb: string, noun: string): Gain =>
  (before, after, node, code) => {
    const [was, is] = [before, after].map((run) =>
      findingsAt(run, node, code).reduce((sum, { amount = 1 }) => sum + amount, 0),
    ) as [number, number];
    return is < was ? `${verb} ${someOf(was - is, was, noun)}` : undefined;
  };

const keepsResults: Gain = (before, after, node, code) =>
  fewer('keeps', lostAt(node))(before, after, node, code);

function endsAsSent(run: Run, sink: GraphNode): boolean {
  const [has, sent] = [lastRowsOf(run, { node: sink.id }), lastRowsInto(run, sink)].map(
    (rows) => new Set(rows.map(({ record }) => rowText(run, record))),
  );
  return has!.size === sent!.size && [...has!].every((row) => sent!.has(row));
}

/** To go by an id ends all repeats, but is no gain if it costs a table its last rows, or a window its later panes. */
const keepingTable =
  (gain: Gain): Gain =>
  (before, after, node, code) => {
    const sink = after.node(node.id)!;
    const { changesFrom, windowFields } = sink.stream;
    const collides = (run: Run): boolean => findingsAt(run, node, 'colliding-ids').length > 0;
    if (changesFrom && overwriteKeyOf(sink) && !overwriteKeyOf(node) && !endsAsSent(after, sink))
      return undefined;
    return windowFields && collides(after) && !collides(before) ? undefined : gain(before, after, node, code);
  };

const fillsSinks: Gain = (before, after, node) => {
  const sinks = [node, ...downstreamOf(node)].filter(
    (each) => each.outputs.length === 0 && isEmpty(before, each),
  );
  const filled = sinks.flatMap(({ id, name }) => {
    const rows = visibleRows(after, after.node(id)!).length;
    return rows > 0 ? `${name} ${count(rows, 'row')}` : [];
  });
  return filled.length > 0 ? `gives ${list(filled)}` : undefined;
};

const makesPairs: Gain = (_before, after, { id }) => {
  const pairs = pairsFrom(after, after.node(id)!);
  return pairs > 0 ? `makes ${count(pairs, 'pair')}` : undefined;
};

const removesState: Gain = (_before, after, node, code) => {
  const { closed, closing } = after.of(after.node(node.id)!).entries;
  const end = lastInputFrame(after);
  const removed = closed
    .view()
    .filter(
      (frame, entry) => frame !== NEVER && frame <= end && closing.at(entry) !== Closing.Crashed,
    ).length;
  if (removed === 0 || findingsAt(after, node, code).length > 0) return undefined;
  const noun = holdsWindows(node) ? 'window' : node.type.state!.holds;
  return `removes ${count(removed, noun)} from its state while the job runs`;
};

const readsColumns: Gain = (before, after, node, code) => {
  const [was, is] = [before, after].map((run) =>
    run.sources.get(run.node(node.id)!.index)!.notes.flatMap(({ meant = [] }) => meant),
  );
  if (is!.length >= was!.length) return undefined;
  const gains = [
    `reads the values of ${count(was!.length - is!.length, 'column')}`,
    fillsSinks(before, after, node, code),
  ];
  return gains.filter(Boolean).join(', and ');
};

const givesLikelyDates: Gain = (before, after, { id }) => {
  const [was, is] = [before, after].map((run) =>
    typicalTime(run.sources.get(run.node(id)!.index)!.eventTimes)!,
  );
  return isRecent(is!) && !isRecent(was!) ? `puts the rows in ${yearOf(is!)}` : undefined;
};

const undoesFileOrder: Gain = (before, after, node, code) => {
  const kept = before.droppedLate - after.droppedLate;
  const words =
    kept > 0 ? `keeps ${someOf(kept, before.droppedLate, 'late row')}` : 'has each row arrive as it happens';
  return whenGone(words)(before, after, node, code);
};

/** By the code of a finding. A candidate may bring its own instead. */
export const GAINS: Record<string, Gain> = {
  'late-records': fewer('keeps', 'row'),
  'mixed-partitions': fewer('keeps', 'row'),
  'future-timestamp': fewer('leaves on time', 'row'),
  'missed-windows': fewer('gives every window to', 'row'),
  'missed-matches': fewer('matches', 'record'),
  'missed-repeats': fewer('stops', 'repeat'),
  'quiet-stream': fewer('fires', 'open window'),
  'waiting-rows': fewer('releases', 'row'),
  'unread-rows': fewer('reads', 'row'),
  'null-key': fewer('gives a key to', 'row'),
  'provisional-panes': whenGone('counts each row once'),
  'counted-twice': whenGone('counts each row once'),
  'colliding-ids': keepsResults,
  'sink-key': whenGone('gives each row of the result a row of its own'),
  'split-session': fewer('mends', 'split'),
  'reopened-window': fewer('mends', 'window'),
  'stale-rows': fewer('deletes', 'stale row'),
  'no-checkpoints': whenGone('commits its results while it runs'),
  'null-column': readsColumns,
  'empty-sink': fillsSinks,
  'no-matches': makesPairs,
  'unbounded-state': removesState,
  'time-unit': givesLikelyDates,
  'no-watermark': whenGone('lets event time move'),
  'processing-time-window': whenGone('groups each row by when it happened'),
  'duplicate-effects': keepingTable(whenGone('shows each result once')),
  'lost-results': keepingTable(whenGone('loses no result')),
  'split-by-batch': whenGone('gives the last batch all the rows'),
  'no-replay': whenGone('rereads its rows after a crash'),
  'hot-key': whenGone('spreads the load'),
  'file-order': undoesFileOrder,
  'utc-days': whenGone('starts each window at local midnight'),
};
