import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { visibleRows } from '../../nodes/sink/deliveries';
import { idFieldsOf, sink } from '../../nodes/sink/type';
import { window } from '../../nodes/window/type';
import type { WindowNode } from '../../query/end-of-input';
import { panesOf, successorsOf } from '../../query/survival';
import { isA, upstreamOf, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import type { Run } from '../../trace/run';

export function sessionsInto(node: GraphNode): WindowNode[] {
  return upstreamOf(node).filter(
    (each): each is WindowNode => isA(each, window) && each.settings.window.kind === 'session',
  );
}

/** The session that took a pane's place, unless a pane of it that is still to come would mend the pane's row. */
function replacementOf(
  run: Run,
  node: WindowNode,
  entry: number,
  ids: readonly string[],
): number | undefined {
  const log = run.logs[node.index]!;
  const { start, end, closing } = log.entries;
  const chain = successorsOf(log, entry);
  const merge = chain.findIndex((each) => closing.at(each) === Closing.Merged);
  if (merge < 0) return undefined;
  const last = chain.at(-1)!;
  const otherRow =
    (ids.includes('windowStart') && start.at(last) !== start.at(entry)) ||
    (ids.includes('windowEnd') && end.at(last) !== end.at(entry));
  if (otherRow && node.settings.mode !== 'retracting') return last;
  return chain.slice(merge + 1).some((each) => panesOf(log, each).length > 0) ? last : undefined;
}

export const staleRows: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    if (!isA(node, sink) || node.settings.delivery !== 'idempotent') return [];
    const sessions = sessionsInto(node);
    if (sessions.length === 0) return [];
    const ids = idFieldsOf(node.settings, node.stream);
    const stale = visibleRows(run, node).flatMap(({ record }) => {
      const pane = run.records.origin(record);
      const from = sessions.find((each) => each.index === run.records.nodeOf(pane));
      if (!from) return [];
      const log = run.logs[from.index]!;
      const entry = log.panes.entry.at(log.paneIndex(pane));
      const replacement = replacementOf(run, from, entry, ids);
      return replacement === undefined ? [] : { from, pane, entry, replacement };
    });
    if (stale.length === 0) return [];
    const naming = namingOf(run);
    const { from, pane, entry, replacement } = stale[0]!;
    return {
      code: 'stale-rows',
      severity: 'warning',
      node: node.id,
      message: `${node.name} keeps ${count(stale.length, 'row of a session', 'rows of sessions')} that a later merge replaced: ${naming.window(from, entry)} became ${naming.span(from, replacement)}, and nothing deleted or overwrote its row.`,
      frame: run.logs[from.index]!.entries.closed.at(entry),
      mark: { kind: 'pane', node: from.id, record: pane },
      amount: stale.length,
    };
  });
