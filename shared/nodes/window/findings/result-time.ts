import type { Finding } from '../../../explanation/finding';
import { namingOf } from '../../../explanation/naming';
import { downstreamOf, isStateful } from '../../../schema/graph';
import { ENGINES } from '../../../schema/run-settings';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** An engine that stamps a pane with its newest row's time moves it in the eyes of the next node. */
export function resultTime(run: Run, node: WindowNode): Finding[] {
  const next = downstreamOf(node).find((each) => isStateful(each) && each.time.domain === 'event');
  if (!next || run.graph.run.engine !== 'kafka-streams') return [];
  const reader = run.of(node);
  const { record, entry } = reader.firings;
  const isEarlier = (pane: number, index: number): boolean =>
    !run.records.isRetraction(pane) && run.records.time(pane) < reader.entries.end.at(entry.at(index)) - 1;
  const index = record.view().findIndex(isEarlier);
  if (index < 0) return [];
  const [name, firing] = [namingOf(run), reader.firing(index)];
  return [
    {
      code: 'result-time',
      severity: 'notice',
      node: node.id,
      message: `${ENGINES[run.graph.run.engine]} gives a result the time of its newest row, so ${next.name} takes ${name.record(firing.record)} to be of ${name.time(run.records.time(firing.record))}, and can place it otherwise than an engine that goes by the window's end.`,
      frame: firing.frame,
      mark: { kind: 'pane', node: node.id, record: firing.record },
    },
  ];
}
