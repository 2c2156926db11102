import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { describeProblem, type SettingPath } from '../../shared/base/problem';
import { isRow, type Row, type Value } from '../../shared/base/values';
import { valueAt, withSetting } from '../../shared/model/edits';
import { useChecked } from '../state/checked';
import { edit, useDocument } from '../state/document';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { textOf } from './scope';
import { TextField } from './TextField';

/** What is typed into a cell: JSON where it reads as that, else text. `007` and a long id stay text. */
function cellValue(text: string): Value | undefined {
  if (text === '') return undefined;
  try {
    const value = JSON.parse(text) as Value;
    return typeof value === 'number' && String(value) !== text ? text : value;
  } catch {
    return text;
  }
}

const cellText = (value: Value | undefined): string =>
  typeof value === 'string' && cellValue(value) !== value ? JSON.stringify(value) : textOf(value);

/** A source's inline rows as a table. Each keystroke is an edit of the pipeline. */
export function RowsDialog({ id }: { id: string }): ReactNode {
  const written = useDocument(({ pipeline }) => pipeline.nodes.find((node) => node.id === id)?.events);
  const problem = useChecked((checked) => checked.problems.find((each) => each.node === id));
  const [added, setAdded] = useState<string[]>([]);
  const rows = Array.isArray(written) ? written.map((row): Row => (isRow(row) ? row : {})) : [];
  const fields = [...new Set([...rows.flatMap(Object.keys), ...added])];
  const write = (path: SettingPath, value: unknown): void =>
    edit(
      (pipeline) => withSetting(pipeline, id, ['events', ...path], value),
      path.length > 1 ? `${id} ${path.join()}` : undefined,
    );

  const columns: TableColumn<number>[] = [
    { title: 'Row', width: '36px', cell: (index) => index + 1 },
    ...fields.map((field): TableColumn<number> => ({
      title: field,
      width: `minmax(70px, ${Math.max(6, ...rows.slice(0, 20).map((row) => Math.min(30, textOf(row[field]).length)))}fr)`,
      cell: (index) => (
        <TextField
          aria-label={`${field} of row ${index + 1}`}
          value={cellText(valueAt(rows[index], [field]) as Value)}
          onText={(text) => write([index, field], cellValue(text))}
        />
      ),
    })),
    {
      title: '',
      width: '28px',
      cell: (index) => (
        <IconButton icon={X} label={`Delete row ${index + 1}`} onClick={() => write([index], undefined)} />
      ),
    },
  ];
  const footer = (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          setAdded([...added, new FormData(event.currentTarget).get('field') as string]);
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
    <Dialog title={`Rows of ${id}`} width={860} footer={footer} className="rows-dialog">
      <VirtualTable label="Rows" columns={columns} rows={[...rows.keys()]} />
      {problem && (
        <p className="form-problem" role="alert">
          {describeProblem({ ...problem, node: undefined })}
        </p>
      )}
    </Dialog>
  );
}
