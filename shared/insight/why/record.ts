import { formatDuration, roughDuration } from '../../base/duration';
import { say, toned } from '../../base/sentence';
import { formatSpan } from '../../base/time-text';
import { capitalise, shorten } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { stepAt } from '../../explanation/step';
import { assignerFor } from '../../nodes/window/assigners';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import { takenMark } from '../../query/lateness';
import { narrate } from '../../query/narration';
import { describeTake, type Take } from '../../query/narration/fates';
import { panesOf, successorsOf, undoneAt } from '../../query/survival';
import { isA, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import { NEVER } from '../../trace/frames';
import { frameReaching } from '../../trace/lineage';
import { Fate } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { clockFigure, moverCause } from './causes';
import { RECORDS_LIT, type Cause, type Explanation, type Figure } from './explanation';

const TITLES: Record<Fate, [Explanation['tone'], string]> = {
  [Fate.Taken]: ['on-time', 'was on time'],
  [Fate.Late]: ['late', 'was late, but taken'],
  [Fate.Partial]: ['late', 'missed some of its windows'],
  [Fate.Dropped]: ['dropped', 'was dropped as late'],
  [Fate.Filtered]: ['waiting', 'was filtered out'],
  [Fate.Duplicate]: ['waiting', 'was a repeat'],
  [Fate.Unassigned]: ['waiting', 'fell in no window'],
};

/** What became of a record at one node, and why. `index` is its place in the node's `taken`. */
export function explainTake(run: Run, node: GraphNode, index: number): Explanation {
  const name = namingOf(run);
  const log = run.logs[node.index]!;
  const mark = takenMark(run, node, index);
  const { record, frame } = mark;
  const take: Take = {
    node,
    index,
    record,
    key: log.taken.key.at(index),
    fate: log.taken.fate.at(index) as Fate,
  };
  const who = capitalise(name.record(record));
  const [tone, outcome] = TITLES[take.fate];
  const stateful = node.type.group === 'Stateful';
  const parts =
    tone === 'dropped' || tone === 'late' ? lateParts(run, take, frame) : { figures: [], causes: [] };
  const results = resultsOf(run, take, frame);
  const undone =
    run.attempts.length > 1 && run.graph.run.engine === 'flink' ? undoneAt(run, node)(frame) : NEVER;
  const rolledBack =
    undone === NEVER
      ? []
      : [
          {
            frame: undone,
            sentence: say`The crash at ${name.at(undone)} ${toned('dropped', 'rolled this back')}.`,
          },
        ];
  return {
    mark,
    tone,
    title: `${who} ${take.fate === Fate.Taken && !stateful ? `reached ${node.name}` : outcome}`,
    verdict: say`It ${describeTake(stepAt(run, frame), take)}.`,
    about: [name.key(node, take.key), ...whereFrom(run, record)].filter(Boolean).join(' · '),
    figures: [...timeFigures(run, record, frame), ...parts.figures],
    causes: [...parts.causes, arrivalCause(run, take, frame), ...results.causes, ...rolledBack],
    records: [record, ...results.records],
    findings: take.fate === Fate.Dropped ? ['future-timestamp', 'mixed-partitions', 'late-records'] : [],
    fields: run.records.row(record),
  };
}

function whereFrom({ records }: Run, record: number): string[] {
  const source = records.sourceOf(records.origin(record));
  if (!source) return [];
  const { partitions, partitionOf, table } = source.events;
  const row = records.origin(record) - source.first;
  return [
    partitions.length > 1 ? `partition ${shorten(partitions[partitionOf[row]!]!, 16)}` : '',
    table.file ? table.place(row) : '',
  ];
}

function timeFigures(run: Run, record: number, frame: number): Figure[] {
  const name = namingOf(run);
  const [time, at] = [run.records.time(record), run.frames.at.at(frame)];
  const source = run.records.sourceOf(record);
  if (!source)
    return [
      { name: 'Event time', value: name.time(time) },
      { name: 'Came', value: name.time(at) },
    ];
  const arrived = source.events.arrivalTimes[record - source.first]!;
  const field = run.graph.nodes[source.node]!.settings.eventTime as string | undefined;
  const delay = `${roughDuration(Math.abs(arrived - time))} ${arrived < time ? 'early' : 'delay'}`;
  return [
    { name: 'Event time', value: name.time(time), note: field && `field ${field}` },
    {
      name: 'Arrived',
      value: name.time(arrived),
      note: source.events.arrivalEstimated ? 'an estimate' : delay,
    },
    ...(at > arrived
      ? [{ name: 'Got here', value: name.time(at), note: `${roughDuration(at - arrived)} later` }]
      : []),
  ];
}

function arrivalCause(run: Run, { node, record, fate }: Take, frame: number): Cause {
  const name = namingOf(run);
  const [time, at, row] = [run.records.time(record), run.frames.at.at(frame), name.record(record)];
  const found =
    fate !== Fate.Dropped
      ? ''
      : node.type.name === 'window'
        ? ', and found no window to take it'
        : ', too late to be taken';
  const title =
    at === time
      ? `${capitalise(row)} came at once`
      : `${capitalise(row)} ${at > time ? 'was delayed' : 'came early by'} ${roughDuration(Math.abs(at - time))}`;
  return {
    frame,
    sentence: say`At ${name.time(at)}, ${toned('strong', row)} reached ${node.name}${found}.`,
    callout: Number.isFinite(time)
      ? { kind: 'delay', time, at, title, detail: `happened ${name.time(time)}, came ${name.time(at)}` }
      : undefined,
  };
}

/** The numbers and causes that made a record late. */
function lateParts(
  run: Run,
  { node, record, fate }: Take,
  frame: number,
): { figures: Figure[]; causes: Cause[] } {
  const name = namingOf(run);
  const log = run.logs[node.index]!;
  const time = run.records.time(record);
  const { value } = log.watermark.at(frame);
  const span = isA(node, window) ? assignerFor(node.settings.window)(time)[0] : undefined;
  const lateness = isA(node, window) && run.graph.run.engine === 'flink' ? keptFor(node.settings) : 0;
  const limit = span ? span.end - 1 + lateness : time;
  const margin = `${roughDuration(Math.abs(value - limit))} ${value < limit ? 'short of' : 'past'} ${span ? 'the limit' : 'it'}`;
  const figures: Figure[] = [
    ...(span
      ? [
          { name: 'Window', value: formatSpan(span.start, span.end, name.style) },
          { name: "Window's limit", value: name.time(limit), note: `${formatDuration(lateness)} lateness` },
        ]
      : []),
    {
      name: clockFigure(run),
      value: name.watermark(value),
      note: Number.isFinite(value) ? margin : undefined,
    },
  ];
  if (value < limit || !span || fate !== Fate.Dropped)
    return { figures, causes: moverCause(run, node, frame) };

  const passed = frameReaching(run, log.watermark, limit, run.attemptAt(frame).started);
  const at = run.frames.at.at(passed);
  const removal: Cause = {
    frame: passed,
    sentence: say`That passed the ${toned('strong', "window's limit")}, ${roughDuration(run.frames.at.at(frame) - at)} before the row came, so the window took no more rows.`,
    callout: {
      kind: 'limit',
      time: limit,
      at,
      title: `Window's limit ${name.time(limit)}`,
      detail: `its last millisecond${lateness > 0 ? ` + ${formatDuration(lateness)} lateness` : ''}`,
    },
  };
  const since =
    log.watermark.at(passed).value < value
      ? moverCause(run, node, frame).map((cause) => ({ ...cause, callout: undefined }))
      : [];
  return { figures, causes: [...moverCause(run, node, passed), removal, ...since] };
}

const RESULTS_TOLD = 3;

/** The first results that a record went into, and for pairs, the records that it met. */
function resultsOf(run: Run, { node, record }: Take, frame: number): { causes: Cause[]; records: number[] } {
  const log = run.logs[node.index]!;
  const { writes, entries, panes, sent } = log;
  const told = (at: number): Cause => ({
    frame: at,
    sentence: say`At ${namingOf(run).at(at)}: ${narrate(run, at)}`,
  });
  if (isA(node, window)) {
    const own = writes.frame
      .indexesOf(frame)
      .filter((write) => writes.record.at(write) === record)
      .slice(0, RESULTS_TOLD);
    const causes = own.flatMap((write): Cause[] => {
      const chain = successorsOf(log, writes.entry.at(write));
      const pane = chain
        .flatMap((entry) => panesOf(log, entry))
        .find((each) => panes.frame.at(each) > frame && !run.records.isRetraction(panes.record.at(each)));
      if (pane !== undefined) return [told(panes.frame.at(pane))];
      if (entries.closing.at(chain.at(-1)!) === Closing.Crashed) return [];
      return [
        {
          frame: run.frames.last,
          sentence: say`When the run ends, ${namingOf(run).window(node, chain.at(-1)!)} ${toned('late', 'has not fired')} with it.`,
        },
      ];
    });
    return { causes: causes.sort((a, b) => a.frame - b.frame), records: [] };
  }
  const entry = entries.opened.indexesOf(frame).find((each) => entries.record.at(each) === record);
  const until = entry === undefined ? frame : entries.closed.at(entry);
  const made: number[] = [];
  for (
    let out = sent.frame.countUpTo(frame - 1), end = sent.frame.countUpTo(until);
    out < end && made.length < RECORDS_LIT;
    out++
  ) {
    if (node.type.group === 'Stateful' && run.records.parents(sent.record.at(out)).includes(record))
      made.push(out);
  }
  const later = made.map((out) => sent.frame.at(out)).filter((at) => at > frame);
  return {
    causes: [...new Set(later)].slice(0, RESULTS_TOLD).map(told),
    records: made.flatMap((out) => run.records.parents(sent.record.at(out))),
  };
}
