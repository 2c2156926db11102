import { withSettings } from '../../shared/schema/edits';
import { nameOf } from '../../shared/schema/pipeline';
import type { RowEdit } from '../../shared/query/timeline/row-edits';
import type { Spot } from '../../shared/query/timeline/viewport';
import { offerUndo, overwrite } from '../files/gate';
import { Drag, useDocument, type Change } from '../state/document';
import { ask, latestOnly } from '../state/query';
import { hasFreshRun, isCurrent, settled, useRun } from '../state/run';
import { showsSelection, useView } from '../state/view';
import { cancelOnEscape } from '../ui/escape';
import { tell } from '../ui/Toasts';

interface EditedRows {
  change: Change;
  /** The source's name. */
  source: string;
  rows: number;
}

/**
 * The rows come from the shown run, so one that is out of date would put old rows over new ones.
 * `wanted` is asked anew for each run, since a rerun may give a row another number.
 */
async function editedRows(wanted: () => RowEdit | undefined): Promise<EditedRows | undefined> {
  await settled();
  const edit = wanted();
  if (!edit) return undefined;
  if (!hasFreshRun()) return void tell('This timeline is out of date, so its rows cannot be edited here.');
  const { pipeline: asked } = useDocument.getState();
  // Another edit, such as the last move of a drag, may have come first, before or during the question.
  const wasCurrent = isCurrent(useRun.getState());
  const edited = await ask('editedSource', edit);
  if (!wasCurrent || useDocument.getState().pipeline !== asked) return editedRows(wanted);
  if (!edited) return void tell('Only rows that are kept in the pipeline can be edited here.');
  const { id, events, arrivalTime } = edited;
  return {
    change: (pipeline) => withSettings(pipeline, id, { events, arrivalTime }),
    source: nameOf(asked.nodes.find((node) => node.id === id)!),
    rows: events.length,
  };
}

export async function addRow(node: string, key: string | undefined, spot: Spot): Promise<void> {
  const edited = await editedRows(() => ({ kind: 'add', node, key, ...spot }));
  if (edited) overwrite(`Added row ${edited.rows} to ${edited.source}.`, edited.change);
}

/** A dot on its way. Each move waits for the run of the one before, or a long drag would show nothing. */
export class RowDrag {
  readonly #drag = new Drag();
  readonly #enqueue = latestOnly();
  readonly #release = cancelOnEscape(() => this.#drag.cancel());
  #latest: { edit: RowEdit; source?: string } | undefined;

  constructor(private readonly record: number) {}

  move(to: Partial<Spot>): void {
    this.#latest = { edit: { kind: 'move', record: this.record, ...to } };
    this.#enqueue(() => this.#apply());
  }

  cancel(): void {
    this.#release();
    this.#drag.cancel();
  }

  end(): void {
    this.#release();
    this.#enqueue(async () => {
      await this.#apply();
      if (this.#drag.isApplied) offerUndo(`Changed the times of a row of ${this.#latest?.source}.`);
    });
  }

  async #apply(): Promise<void> {
    const latest = this.#latest;
    if (!latest || latest.source !== undefined || this.#drag.cancelled) return;
    const edited = await editedRows(() => latest.edit);
    latest.source = edited?.source;
    if (edited) this.#drag.edit(edited.change);
  }
}

/** The record that is picked and in sight, unless a selection on the canvas is what Delete would take. */
export function pickedRecord(): number | undefined {
  const { mark, lower, mode } = useView.getState();
  const inView = lower === 'timeline' && mode !== 'design' && !showsSelection();
  return mark?.kind === 'record' && inView ? mark.record : undefined;
}

export async function deletePickedRow(): Promise<void> {
  const edited = await editedRows(() => {
    const record = pickedRecord();
    return record === undefined ? undefined : { kind: 'delete', record };
  });
  if (!edited) return;
  useView.setState({ mark: undefined });
  overwrite(`Deleted a row of ${edited.source}.`, edited.change);
}
