import { formatDuration, roughDuration } from '../../base/duration';
import { capitalised, say, toned, type Phrase, type Sentence } from '../../base/sentence';
import { count } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import type { Narrator, Step } from '../../explanation/step';
import { trailing } from '../../nodes/trailing/type';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import { isA } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import { firstReadOf } from '../../trace/lineage';
import { Fate } from '../../trace/node-log';
import type { Timing } from '../../trace/records';
import type { Run } from '../../trace/run';
import { clockName } from '../lateness';
import { describeTake, mainTake, onward } from './fates';

/** A source read a row, or a node got to a record that had waited. */
export const arrival: Narrator = (step) => {
  const { run, name, subject: record } = step;
  const take = mainTake(step);
  const time = run.records.time(record);
  const key = take && take.key !== NO_KEY ? `${name.key(take.node, take.key)}, ` : '';
  const who = capitalised([
    name.record(record),
    run.records.pane(record) ? '' : ` (${key}${name.time(time)})`,
  ]);
  const what = take ? describeTake(step, take) : say`went no further`;
  const how = howItCame(step, take?.fate !== Fate.Taken);
  return say`${who} ${how ? `${how} and ` : ''}${what}.`;
};

/** With `brief`, only what is out of the ordinary: the rest of the sentence has more to explain. */
function howItCame({ run, frame, at, kind, node, subject: record }: Step, brief: boolean): string {
  if (kind === FrameKind.Take && run.batches.length > 0) return 'waited for the end of its batch';
  if (kind === FrameKind.Take)
    return node!.cost > 0
      ? `took ${formatDuration(node!.cost)} at ${node!.name}`
      : `reached ${node!.name} after a wait`;
  const source = run.records.sourceOf(record);
  if (!source) return '';
  const arrived = source.events.arrivalTimes[record - source.first]!;
  if (at > arrived) {
    const again = firstReadOf(run, record) < frame;
    if (!again && run.batches.length > 0) return `waited ${roughDuration(at - arrived)} for its batch`;
    return again ? 'was read again' : `was read ${roughDuration(at - arrived)} after it arrived`;
  }
  if (brief || source.events.arrivalEstimated) return '';
  const delay = arrived - run.records.time(record);
  if (delay === 0) return 'arrived as it happened';
  return `arrived ${roughDuration(Math.abs(delay))} ${delay > 0 ? 'after it happened' : 'before its own time'}`;
}

/** A node emitted something out of its state. */
export const result: Narrator = (step) => {
  const { run, name, frame, subject: record } = step;
  const node = step.node!;
  const log = run.logs[node.index]!;
  const { value } = log.watermark.at(frame);
  const cause = value === Infinity ? say`The drain` : say`The watermark, ${name.watermark(value)},`;
  const then = onward(step);
  if (isA(node, window)) return say`${describePane(step)}${then}.`;
  const [parent, version] = run.records.parents(record) as [number, number?];
  const who = `${name.record(parent)} (${name.time(run.records.time(parent))})`;
  if (isA(node, trailing)) {
    const values = name.values(
      record,
      node.settings.aggregates.map((spec) => spec.as),
    );
    const span = formatDuration(node.settings.size);
    return say`${cause} let ${who} leave with ${toned('strong', values)} over the last ${span}${then}.`;
  }
  const met =
    version === undefined
      ? say`${toned('late', 'no version')}, since its key had none at that time`
      : say`the version of ${name.time(run.records.time(version))}, ${name.record(version)}`;
  return say`${cause} let ${who} leave with ${met}${then}.`;
};

export function describePane({ run, name, frame, at, node, subject: record }: Step): Sentence {
  if (!node || !isA(node, window)) return [];
  const { settings } = node;
  const log = run.logs[node.index]!;
  const { timing, retraction } = run.records.pane(record)!;
  const entry = log.panes.entry.at(log.paneIndex(run.records.origin(record)));
  const which = capitalised([name.window(node, entry)]);
  const values = toned(
    'strong',
    name.values(
      record,
      settings.aggregates.map((spec) => spec.as),
    ) || 'no aggregates',
  );
  if (retraction)
    return say`${which} ${toned('late', 'took back')} its pane with ${values}, which a new one replaces`;

  const watermark = log.watermark.at(frame).value;
  if (run.graph.run.engine !== 'flink') return say`${which} ${emittedBy(run, timing, values, watermark)}`;
  if (timing === 'late') {
    const left = log.entries.end.at(entry) - 1 + keptFor(settings) - watermark;
    return say`${which} fired ${toned('late', 'late')} with ${values}, since it took a row with ${roughDuration(left)} of its allowed lateness left`;
  }
  if (timing === 'early') {
    const { count: rows, after = 0 } = settings.early!;
    const byCount =
      rows !== undefined &&
      run.frames.at.at(log.writes.frame.at(log.panes.write.at(log.paneIndex(record)))) === at;
    const why = byCount
      ? `after ${count(rows, 'new row')}`
      : `${formatDuration(after)} after its first new row`;
    return say`${which} fired ${toned('strong', 'early')} with ${values}, ${why}`;
  }
  const why =
    watermark === Infinity
      ? say`the drain ended event time`
      : settings.time === 'processing'
        ? say`the clock reached its end`
        : say`the watermark, ${name.watermark(watermark)}, reached its end`;
  return say`${which} fired ${toned('on-time', 'on time')} with ${values} because ${why}`;
}

/** Why an engine other than Flink emitted a pane. */
function emittedBy(run: Run, timing: Timing, values: Phrase, watermark: number): Sentence {
  const { engine, emit } = run.graph.run;
  if (engine === 'batch')
    return say`came out with ${values}, as this run found it: a batch waits for no watermark`;
  if (emit === 'updates' || timing === 'early') {
    return say`was ${toned('strong', 'updated')} to ${values}, since ${engine === 'spark' ? 'this batch changed it' : 'every row emits its windows'}`;
  }
  const why =
    watermark === Infinity
      ? say`the drain ended event time`
      : say`${clockName(run)}, ${namingOf(run).watermark(watermark)}, reached its end`;
  return say`fired ${toned('on-time', 'for good')} with ${values} because ${why}`;
}
