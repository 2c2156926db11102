import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { causeInWords } from '../../shared/graph/problem-words';
import { isRow, type Row, type Value } from '../../shared/base/values';
import { valueAt } from '../../shared/schema/edits';
import { nameOf } from '../../shared/schema/pipeline';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Empty } from '../ui/Text';
import { VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { cellText, cellValue } from './cell-values';
import type { Scope } from './scope';
import { TextField } from './TextField';
import { writerFor } from './write';

/** A source's inline rows as a table. Each keystroke is an edit of the pipeline. */
export function RowsDialog({ id }: { id: string }): ReactNode {
  const pipeline = useDocument((state) => state.pipeline);
  const source = pipeline.nodes.find((node) => node.id === id);
  const written = source?.events;
  const problem = useChecked((checked) => checked.problems.find((each) => each.node === id));
  // Columns keep their places while it is open, also when a cleared cell takes its field out of the first row.
  const [fields, setFields] = useState<string[]>([]);
  const rows = Array.isArray(written) ? written.map((row): Row => (isRow(row) ? row : {})) : [];
  const unlisted = [...new Set(rows.flatMap(Object.keys))].filter((field) => !fields.includes(field));
  if (unlisted.length > 0) setFields([...fields, ...unlisted]);
  const write: Scope['write'] = (path, ...rest) => writerFor(id)(['events', ...path], ...rest);
  const isAmongNumbers = (index: number, field: string): boolean =>
    [rows[index - 1], rows[index + 1]].some((row) => typeof valueAt(row, [field]) === 'number');

  const columns: TableColumn<number>[] = [
    { title: 'Row', width: 'max-content', cell: (index) => index + 1 },
    ...fields.map((field): TableColumn<number> => ({
      title: field,
      cell: (index) => (
        <TextField
          aria-label={`${field} of row ${index + 1}`}
          value={cellText(valueAt(rows[index], [field]) as Value, isAmongNumbers(index, field))}
          data-number={typeof valueAt(rows[index], [field]) === 'number'}
          onText={(text) => write([index, field], cellValue(text, isAmongNumbers(index, field)))}
        />
      ),
    })),
    {
      title: '',
      width: 'max-content',
      cell: (index) => (
        <IconButton
          icon={X}
          label={`Delete row ${index + 1}`}
          onClick={() => write([index], undefined, `Deleted row ${index + 1}.`)}
        />
      ),
    },
  ];
  const footer = (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          setFields([...new Set([...fields, new FormData(event.currentTarget).get('field') as string])]);
          event.currentTarget.reset();
        }}
      >
        <input className="input" name="field" aria-label="New column" placeholder="New column" required />
        <Button type="submit">Add column</Button>
      </form>
      <Button icon={Plus} onClick={() => write([rows.length], rows.at(-1) ?? {})}>
        Add row
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Rows of ${source ? nameOf(source) : id}`}
      width={860}
      footer={written !== undefined && footer}
      className="rows-dialog"
    >
      {written === undefined && <Empty>This source no longer has rows of its own.</Empty>}
      <VirtualTable label="Rows" columns={columns} rows={[...rows.keys()]} />
      <p className="faint small rows-hint">Numbers are blue. Put one in quotes to keep it as text.</p>
      {problem && (
        <p className="form-problem" role="alert">
          {causeInWords(problem, pipeline)}
        </p>
      )}
    </Dialog>
  );
}
