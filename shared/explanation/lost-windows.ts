import { count } from '../base/words';
import type { Finding } from './finding';
import { namingOf } from './naming';
import { holdsCounts, type GraphNode } from '../schema/graph';
import { Closing } from '../trace/decisions';
import type { Run } from '../trace/reader/run';

export function lostWindows(run: Run, node: GraphNode): Finding[] {
  const reader = run.of(node);
  const closings = reader.entries.closing.view();
  const amount = closings.filter((closing) => closing === Closing.Abandoned).length;
  if (amount === 0) return [];
  const name = namingOf(run);
  const first = reader.entry(closings.indexOf(Closing.Abandoned));
  const why = holdsCounts(node)
    ? `a count window fires only when it is full, and ${name.window(node, first)} was not`
    : `the drain fires no window in processing time, and ${name.window(node, first)} was not over`;
  return [
    {
      code: 'lost-results',
      severity: 'warning',
      node: node.id,
      message: `${node.name} lost ${count(amount, 'open window')} when the job ended at ${name.at(first.closed)}: ${why}.`,
      frame: first.closed,
      mark: { kind: 'entry', node: node.id, entry: first.id },
      amount,
    },
  ];
}
