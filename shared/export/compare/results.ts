// Two right runs may take different steps within an instant, so a result is what an instant leaves behind.

import { groupBy } from '../../base/group-by';
import { readField, type Row } from '../../base/values';
import { sinksOf } from '../../insight/result';
import type { Run } from '../../trace/reader/run';
import type { Change } from '../../trace/records';
import type { Result } from './agreement';
import { likeness, type IsExact } from './likeness';

/** A record as it reached a sink. */
export interface ChangeWrite {
  sink: string;
  at: number;
  change: Change;
  record: Row;
  frame?: number;
  isExact?: IsExact;
}

const removes = ({ change }: ChangeWrite): boolean => change.startsWith('-');

function resultOf({ sink, at, record, frame, isExact }: ChangeWrite, isRemoval: boolean): Result {
  return { sink, at, record, isRemoval, frame, isExact };
}

/** The rows that an instant adds or takes back, less those that cancel out. */
function netOf(writes: readonly ChangeWrite[]): Result[] {
  return [...groupBy(writes, ({ record, isExact }) => likeness(record, isExact)).values()].flatMap(
    (alike) => {
      const [gone, come] = [alike.filter(removes), alike.filter((write) => !removes(write))];
      const net = gone.length > come.length ? gone.slice(come.length) : come.slice(gone.length);
      return net.map((write) => resultOf(write, removes(write)));
    },
  );
}

/** Gives, for one instant after another, each key whose row is no longer what it was. */
function tableBy(key: readonly string[]): (writes: readonly ChangeWrite[]) => Result[] {
  const rows = new Map<string, Row>();
  const idOf = ({ record, isExact }: ChangeWrite): string =>
    key.map((field) => likeness(readField(record, field) ?? null, isExact, [field])).join();
  return (writes) =>
    [...new Map(writes.map((write) => [idOf(write), write]))].flatMap(([id, last]) => {
      const old = rows.get(id);
      if (removes(last)) return rows.delete(id) ? resultOf({ ...last, record: old! }, true) : [];
      rows.set(id, last.record);
      return old && likeness(old, last.isExact) === likeness(last.record, last.isExact)
        ? []
        : resultOf(last, false);
    });
}

/** `keys` has the primary key of each sink that has one. */
export function resultsOf(
  writes: readonly ChangeWrite[],
  keys: ReadonlyMap<string, readonly string[]>,
): Result[] {
  return [...groupBy(writes, ({ sink }) => sink)]
    .flatMap(([sink, own]) => {
      const key = keys.get(sink);
      return [...groupBy(own, ({ at }) => at).values()].flatMap(key ? tableBy(key) : netOf);
    })
    .sort((a, b) => a.at - b.at || (a.frame ?? 0) - (b.frame ?? 0));
}

export function changesOf(run: Run): ChangeWrite[] {
  return sinksOf(run).flatMap((sink) => {
    const { frame: frames, record: records } = run.of(sink).received;
    return Array.from(frames.view(), (frame, index) => ({
      sink: sink.id,
      at: run.frames.at.at(frame),
      change: run.records.change(records.at(index)),
      record: run.records.row(records.at(index)),
      frame,
    }));
  });
}
