import { roughDuration } from '../../base/duration';
import { say, toned } from '../../base/sentence';
import { clockOf } from '../../explanation/clock-words';
import { namingOf } from '../../explanation/naming';
import { windowExplainerOf } from '../../nodes/behaviours';
import { Fate } from '../../trace/decisions';
import type { Reception } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { frameReaching } from '../../trace/reader/watermarks';
import { moverCause } from './causes';
import type { Cause, Figure } from './explanation';

/** The numbers and causes that made a record late, all as its node recorded them. Nothing if it was not. */
export function latenessParts(run: Run, reception: Reception): { figures: Figure[]; causes: Cause[] } {
  const { node, index, frame, fate } = reception;
  const reader = run.of(node);
  const lateness = reader.latenessOf(index);
  if (!lateness) return { figures: [], causes: [] };
  const { clock, subtask, byKeyTimer, window: span } = lateness;
  const name = namingOf(run);
  // A window that accepted it had been passed, but its limit was still to come.
  const accepting =
    fate === Fate.Late && span && reader.entry(reader.writes.entry.at(reader.writesOf(reception).at(-1)!));
  // With no window, one that was accepted has no limit, and is simply behind the watermark.
  const limited = span !== undefined || fate === Fate.Dropped;
  const limit = accepting ? accepting.expires : limited ? lateness.limit : run.records.time(reception.record);
  const margin =
    clock === limit
      ? 'at'
      : `${roughDuration(Math.abs(clock - limit))} ${clock < limit ? 'short of' : 'past'}`;
  const note = span && windowExplainerOf(node).limit(run, node);
  const figures: Figure[] = [
    ...(span
      ? [
          { name: fate === Fate.Partial ? 'Missed window' : 'Window', value: name.span(span) },
          { name: "Window's limit", value: name.time(limit), note },
        ]
      : limited
        ? [{ name: 'Its limit', value: name.time(limit) }]
        : []),
    {
      name: byKeyTimer ? (node.key ? "Its key's last timer" : 'Last timer') : clockOf(run).figure,
      value: name.watermark(clock),
      note: Number.isFinite(clock) ? `${margin} ${limited ? 'the limit' : 'its time'}` : undefined,
    },
  ];
  const mover = moverCause(run, node, subtask, frame);
  const watermarks = reader.watermarkOf(subtask);
  const passed = frameReaching(run, watermarks, limit, run.attemptAt(frame).started);
  if (byKeyTimer) {
    // One whose records expire some time after they are due has timers for that too.
    const { due, expires } = reader.entries;
    const clears = due.length > 0 && expires.at(0) > due.at(0) && expires.at(0) < Infinity;
    const more = clears ? `, and may set a later one to clear the ${node.key ? "key's " : ''}state` : '';
    const sentence = say`${node.name} takes no row at or before the last timer that fired${node.key ? ' for its key' : ''}. Each row sets one for its own time${more}.`;
    return { figures, causes: [...mover, { frame, sentence }] };
  }
  if (!span || passed > frame) return { figures, causes: mover };

  const at = run.frames.at.at(passed);
  const before = run.frames.at.at(frame) - at;
  const removal: Cause = {
    frame: passed,
    sentence: say`That reached the ${toned('strong', "window's limit")}, ${before > 0 ? roughDuration(before) : 'just'} before the row came, so the window took no more rows.`,
    callout: { kind: 'limit', time: limit, at, title: `Window's limit ${name.time(limit)}`, detail: note! },
  };
  const since =
    watermarks.at(passed).value < clock ? mover.map((cause) => ({ ...cause, callout: undefined })) : [];
  return { figures, causes: [...moverCause(run, node, subtask, passed), removal, ...since] };
}
