import { withSetting } from '../../shared/model/edits';
import type { RowEdit } from '../../shared/timeline/row-edits';
import { edit } from '../state/document';
import { ask, latestOnly } from '../state/query';
import { settled } from '../state/run';
import { useView } from '../state/view';
import { tell } from '../ui/Toasts';

const enqueue = latestOnly();

/** Changes an inline row. All the moves of one drag are one undo step. */
export function editRow(change: RowEdit): void {
  enqueue(async () => {
    const edited = await ask('editedSource', change);
    if (!edited) return tell('Only rows that are kept in the pipeline can be edited here.');
    const { id, events, arrivalTime } = edited;
    if (change.kind === 'delete') useView.setState({ mark: undefined });
    edit(
      (pipeline) =>
        withSetting(withSetting(pipeline, id, ['events'], events), id, ['arrivalTime'], arrivalTime),
      change.kind === 'move' ? `row ${change.record}` : undefined,
    );
    // The next move must not cancel this one's run, or a long drag would show nothing.
    await settled();
  });
}

/** The record that is picked, unless a selection on the canvas is what Delete would take. */
export function pickedRecord(): number | undefined {
  const { mark, nodes, edges } = useView.getState();
  return mark?.kind === 'record' && nodes.length + edges.length === 0 ? mark.record : undefined;
}

export function deletePickedRow(): void {
  const record = pickedRecord();
  if (record !== undefined) editRow({ kind: 'delete', record });
}
