import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration';
import { capitalise } from '../../base/words';
import { parseInstant, Zone } from '../../base/zone';
import { namingOf } from '../../explanation/naming';
import { takenMark } from '../../query/lateness';
import { isFinal, panesOf } from '../../query/survival';
import { keyOfTaken } from '../../query/timeline/keys';
import { sampleOf } from '../../query/timeline/viewport';
import type { Mark } from '../../trace/mark';
import { Fate } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { explainRow } from '.';
import { keyMatcher, recordMatcher } from './matching';

const MOST_HITS = 30;

export interface Hit {
  mark: Mark;
  frame: number;
  title: string;
  note: string;
}

const FATE_NOTES: Partial<Record<number, string>> = {
  [Fate.Late]: 'late',
  [Fate.Partial]: 'late',
  [Fate.Dropped]: 'dropped',
  [Fate.Filtered]: 'filtered out',
  [Fate.Duplicate]: 'repeat',
};

/** An instant, or a time of day on the days that the run covers. */
function instantsIn(run: Run, text: string): number[] {
  const [, hour, minute, second = '0'] = /^(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?$/.exec(text) ?? [];
  const zone = Zone.named(namingOf(run).style.zone);
  if (hour === undefined) {
    const instant = /^\d{1,9}$/.test(text) ? undefined : parseInstant(text);
    return instant === undefined
      ? []
      : [/^[\d-]{10}(?:[T ][\d:.]+)?$/.test(text) && text.includes('-') ? zone.instantOf(instant) : instant];
  }
  const [first, last] = run.arrivals.map((time) => Math.floor((time + zone.offsetAt(time)) / DAY));
  const clock = Number(hour) * HOUR + Number(minute) * MINUTE + Number(second) * SECOND;
  return sampleOf([first!, last! + 1], MOST_HITS).map((day) => zone.instantOf(day * DAY + clock));
}

/** The rows and windows at a node that a row number, a key, a field's value or a time finds. */
export function search(run: Run, { node: id, text: typed }: { node: string; text: string }): Hit[] {
  const [node, text] = [run.node(id), typed.trim()];
  if (!node || text === '') return [];
  const name = namingOf(run);
  const log = run.logs[node.index]!;
  const { entries, taken } = log;
  const number = Number(/^(?:row[\s:=]*)?#?\s*(\d[\d,]*)$/i.exec(text)?.[1]!.replaceAll(',', ''));
  const rows = run.records.sources.flatMap((source) =>
    number >= 1 && number <= source.events.table.length
      ? explainRow(run, run.graph.nodes[source.node]!, number - 1)
      : [],
  );
  const hits = rows.map(({ mark, title }): Hit => ({
    mark,
    frame: 'frame' in mark ? mark.frame : 0,
    title,
    note: run.node(mark.node)!.name,
  }));

  const instants = instantsIn(run, text);
  const [isKey, hasFields] = [keyMatcher(run, node, text), recordMatcher(run, node, text)];
  const isWindow = node.type.name === 'window';
  for (let entry = 0, found = 0; isWindow && entry < entries.length && found < MOST_HITS; entry++) {
    const holds = (time: number): boolean => time >= entries.start.at(entry) && time < entries.end.at(entry);
    if (!isFinal(log, entry) || !(isKey(entries.key.at(entry)) || instants.some(holds))) continue;
    const frame = Math.min(entries.closed.at(entry), run.frames.last);
    const note = panesOf(log, entry).length > 0 ? 'fired' : 'never fired';
    hits.push({
      mark: { kind: 'entry', node: id, entry },
      frame,
      title: capitalise(name.window(node, entry)),
      note,
    });
    found++;
  }
  for (let index = 0, found = 0; index < taken.frame.length && found < MOST_HITS; index++) {
    const time = run.records.time(taken.record.at(index));
    if (
      !isKey(keyOfTaken(run, log, index)) &&
      !hasFields(taken.record.at(index)) &&
      !instants.some((instant) => time >= instant && time < instant + SECOND)
    )
      continue;
    const mark = takenMark(run, node, index);
    hits.push({
      mark,
      frame: mark.frame,
      title: `${capitalise(name.record(mark.record))}, ${name.time(time)}`,
      note: FATE_NOTES[taken.fate.at(index)] ?? '',
    });
    found++;
  }
  return hits;
}
