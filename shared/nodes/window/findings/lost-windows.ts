import { count } from '../../../base/words';
import type { Finding } from '../../../explanation/finding';
import { namingOf } from '../../../explanation/naming';
import { Closing } from '../../../trace/decisions';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

export function lostWindows(run: Run, node: WindowNode): Finding[] {
  const reader = run.of(node);
  const closings = reader.entries.closing.view();
  const amount = closings.filter((closing) => closing === Closing.Abandoned).length;
  if (amount === 0) return [];
  const name = namingOf(run);
  const first = reader.entry(closings.indexOf(Closing.Abandoned));
  return [
    {
      code: 'lost-results',
      severity: 'warning',
      node: node.id,
      message: `${node.name} lost ${count(amount, 'open window')} when the job ended at ${name.at(first.closed)}: the drain fires no window in processing time, and ${name.window(node, first)} was not over.`,
      frame: first.closed,
      mark: { kind: 'entry', node: node.id, entry: first.id },
      amount,
    },
  ];
}
