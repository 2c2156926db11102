import { formatDuration, roughDuration } from '../../base/duration';
import { groupBy } from '../../base/group-by';
import { memo } from '../../base/memo';
import { say, toned, type Sentence } from '../../base/sentence';
import { capitalise, count, formatNumber, list } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { stepAt } from '../../explanation/step';
import { keptFor } from '../../nodes/window/settings';
import { isWatermarkDriven, type WindowNode } from '../../query/end-of-input';
import { clockName, dropsOf } from '../../query/lateness';
import { describePane } from '../../query/narration/records';
import { panesOf, successorsOf } from '../../query/survival';
import { retractionsIn } from '../../query/timeline/bars';
import type { GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import type { Mark } from '../../trace/mark';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { clockFigure, moverCause, onwardCause, stallCause, waitingCause } from './causes';
import { RECORDS_LIT, type Cause, type Explanation, type Figure } from './explanation';

type WindowMark = Mark & { kind: 'entry' | 'pane' };

/** A window as of a frame: why it fired, or what it still waits for. A session is followed through its merges. */
export function explainWindow(run: Run, node: WindowNode, first: number, cursor: number): Explanation {
  const log = run.logs[node.index]!;
  const frame = Math.max(cursor, log.entries.opened.at(first));
  const entry = successorsOf(log, first, frame).at(-1)!;
  const fired = panesOf(log, entry).filter(
    (pane) => log.panes.frame.at(pane) <= frame && !run.records.isRetraction(log.panes.record.at(pane)),
  );
  const final = fired.find((pane) => run.records.pane(log.panes.record.at(pane))!.timing !== 'early');
  const mark: WindowMark = { kind: 'entry', node: node.id, entry };
  const records = log.writes.members(log.writes.asOf(log.entries.lastWrite.at(entry), frame));
  if (final !== undefined) return { ...explainPane(run, node, log.panes.record.at(final)), mark };

  const name = namingOf(run);
  const due = log.entries.end.at(entry) - 1;
  const watermark = log.watermark.at(frame).value;
  const closing = log.entries.closed.at(entry) <= frame ? log.entries.closing.at(entry) : Closing.Open;
  const waits = closing === Closing.Open && isWatermarkDriven(node) && watermark < due;
  return {
    mark,
    tone: closing === Closing.Open ? 'waiting' : 'dropped',
    title: `${capitalise(name.window(node, entry))} has ${fired.length > 0 ? 'only fired early' : 'not fired'}`,
    verdict: say`At ${name.at(frame)} it ${closing === Closing.Open ? 'holds' : 'held'} ${count(records.length, 'row')}. ${whyNotFired(run, node, closing, due, watermark)}`,
    about: name.key(node, log.entries.key.at(entry)),
    figures: figuresOf(run, node, entry, frame),
    causes: [
      openingCause(run, node, entry, records),
      ...(waits ? [...moverCause(run, node, frame), waitingCause(run, node, frame, due)] : []),
    ].sort((a, b) => a.frame - b.frame),
    records: records.slice(0, RECORDS_LIT),
    findings: ['stalled-partition', 'no-watermark', 'quiet-stream'],
  };
}

function whyNotFired(run: Run, node: WindowNode, closing: number, due: number, watermark: number): Sentence {
  const name = namingOf(run);
  if (closing === Closing.Crashed)
    return say`A crash lost it, and only a replay of its rows can bring it back.`;
  if (closing !== Closing.Open) return say`It was still open when the job ended, and was lost.`;
  if (node.settings.window.kind === 'global')
    return say`A global window has no end, so only an early pane or the drain fires it.`;
  if (node.settings.time === 'processing') return say`It fires when the clock reaches ${name.time(due)}.`;
  if (watermark >= due) return say`Its end has been reached, and its pane is next.`;
  const stands =
    watermark === -Infinity
      ? say`has not moved at all`
      : say`stands at ${name.watermark(watermark)}, ${toned('strong', `${roughDuration(due - watermark)} short`)}`;
  return say`It fires when ${clockName(run)} reaches ${name.time(due)}, and that ${stands}.`;
}

function figuresOf(run: Run, node: WindowNode, entry: number, frame: number): Figure[] {
  const name = namingOf(run);
  const { entries, watermark } = run.logs[node.index]!;
  const span = {
    name: 'Window',
    value: name.span(node, entry),
    note: `opened ${name.at(entries.opened.at(entry))}`,
  };
  if (!isWatermarkDriven(node) || run.graph.run.engine === 'batch') return [span];
  const [due, lateness] = [entries.end.at(entry) - 1, keptFor(node.settings)];
  return [
    span,
    { name: 'Fires at', value: name.time(due), note: 'its last millisecond' },
    ...(lateness > 0
      ? [
          {
            name: 'Removed at',
            value: name.time(due + lateness),
            note: `${formatDuration(lateness)} lateness`,
          },
        ]
      : []),
    {
      name: clockFigure(run),
      value: name.watermark(watermark.at(frame).value),
      note: `at ${name.at(frame)}`,
    },
  ];
}

function openingCause(run: Run, node: WindowNode, entry: number, records: readonly number[]): Cause {
  const frame = run.logs[node.index]!.entries.opened.at(entry);
  const rows = list(
    records
      .slice(0, 5)
      .map((record) => namingOf(run).record(record))
      .concat(records.length > 5 ? `${formatNumber(records.length - 5)} more` : []),
  );
  const verb = node.settings.window.kind === 'session' ? 'got these bounds' : 'opened';
  return {
    frame,
    sentence: say`It ${verb} at ${namingOf(run).at(frame)}${records.length > 0 ? `, and took ${rows}` : ''}.`,
  };
}

export function explainPane(run: Run, node: WindowNode, record: number): Explanation {
  const name = namingOf(run);
  const log = run.logs[node.index]!;
  const origin = run.records.origin(record);
  const pane = log.paneIndex(origin);
  const [entry, frame] = [log.panes.entry.at(pane), log.panes.frame.at(pane)];
  const { timing, index } = run.records.pane(origin)!;
  const records = log.writes.members(log.panes.write.at(pane));
  const due = log.entries.end.at(entry) - 1;
  const waited = run.frames.at.at(frame) - due - 1;
  const byWatermark = timing === 'on-time' && isWatermarkDriven(node) && run.graph.run.engine !== 'batch';
  const retracted = node.settings.mode === 'retracting' ? retractionsIn(log, run).get(origin) : undefined;
  const missed = missedBy(run, node, entry);
  const causes: Cause[] = [
    openingCause(run, node, entry, records),
    ...(byWatermark
      ? [...stallCause(run, node, due, log.entries.opened.at(entry), frame), ...moverCause(run, node, frame)]
      : []),
    ...onwardCause(run, frame),
    ...(retracted
      ? [
          {
            frame: retracted,
            sentence: say`At ${name.at(retracted)} it was ${toned('late', 'taken back')}, to make way for a newer pane.`,
          },
        ]
      : []),
    ...(missed.length > 0
      ? [
          {
            frame: log.taken.frame.at(missed[0]!),
            sentence: say`${toned('dropped', count(missed.length, 'row'))} of this window came after it was removed, from ${name.record(log.taken.record.at(missed[0]!))} on.`,
          },
        ]
      : []),
  ];
  return {
    mark: { kind: 'pane', node: node.id, record: origin },
    tone: timing === 'late' ? 'late' : 'on-time',
    title: `${capitalise(name.window(node, entry))} fired ${timing.replace('-', ' ')}`,
    verdict: say`${describePane(stepAt(run, frame))}.`,
    about: `pane ${index} · ${count(records.length, 'row')}`,
    figures: [
      ...figuresOf(run, node, entry, frame),
      {
        name: 'Fired',
        value: name.at(frame),
        note: waited >= 0 && Number.isFinite(waited) ? `${roughDuration(waited)} after its end` : undefined,
      },
    ],
    causes,
    records: records.slice(0, RECORDS_LIT),
    findings: missed.length > 0 ? ['late-records'] : [],
    fields: run.records.row(origin),
  };
}

const dropsByKey = memo((log: NodeLog, run: Run, node: GraphNode) =>
  groupBy(dropsOf(run, node), (drop) => log.taken.key.at(drop)),
);

/** The drops whose key and time fall in a window. */
function missedBy(run: Run, node: WindowNode, entry: number): number[] {
  const log = run.logs[node.index]!;
  const { key, start, end } = log.entries;
  return (dropsByKey(log, run, node).get(key.at(entry)) ?? []).filter((drop) => {
    const time = run.records.time(log.taken.record.at(drop));
    return time >= start.at(entry) && time < end.at(entry);
  });
}
