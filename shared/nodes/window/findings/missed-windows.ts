import { count } from '../../../base/words';
import type { Finding } from '../../../explanation/finding';
import { namingOf } from '../../../explanation/naming';
import { strideOf } from '../../../schema/window-shape';
import { Fate } from '../../../trace/decisions';
import { NEVER } from '../../../trace/frames';
import { markOf } from '../../../trace/mark';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** No engine counts a record as late while one of its overlapping windows still takes it. */
export function missedWindows(run: Run, node: WindowNode): Finding[] {
  if (!strideOf(node.settings.window)) return [];
  const reader = run.of(node);
  const { fate, frame } = reader.received;
  const partial: number[] = [];
  const fates = fate.view();
  for (let at = fates.indexOf(Fate.Partial); at >= 0; at = fates.indexOf(Fate.Partial, at + 1))
    if (reader.undoneAt(frame.at(at)) === NEVER) partial.push(at);
  if (partial.length === 0) return [];
  const name = namingOf(run);
  const first = reader.reception(partial[0]!);
  const { window, clock } = reader.latenessOf(first.index)!;
  return [
    {
      code: 'missed-windows',
      severity: 'warning',
      node: node.id,
      message: `${count(partial.length, 'row')} at ${node.name} came too late for some of ${partial.length > 1 ? 'their' : 'its'} windows, without counting as late: ${name.record(first.record)} is missing from ${name.window(node, { ...window!, key: first.key })}, since event time had reached ${name.time(clock)}.`,
      frame: first.frame,
      mark: markOf(first),
      amount: partial.length,
    },
  ];
}
