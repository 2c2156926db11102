import type { ReactNode } from 'react';
import type { NodeState, StateRequest, StateRow } from '../../shared/query/replay/state';
import { useQuery } from '../state/query';
import { pick } from '../state/view';
import { Empty, Section } from '../ui/Text';
import { usePage, VirtualTable, type TableColumn } from '../ui/VirtualTable';

/** Each column takes a share of the width that suits its longest text. */
function columnsOf({ columns, rows }: NodeState): TableColumn<StateRow>[] {
  return columns.map((title, index) => {
    const longest = Math.max(Math.min(title.length, 10), ...rows.map((row) => row.cells[index]!.length));
    const last = index === columns.length - 1;
    return {
      title,
      width: `minmax(0, ${Math.min(longest, 24) + 1}fr)`,
      cell: ({ cells, tone }) =>
        tone && last ? <span className={`tone-${tone}`}>{cells[index]}</span> : cells[index],
    };
  });
}

/** What a node holds at a frame. It fills a flex column. */
export function StateTable(request: Omit<StateRequest, 'offset' | 'limit'>): ReactNode {
  const [page, onPage] = usePage();
  const state = useQuery('state', { ...request, ...page });
  if (!state) return <Empty>This node keeps no state: each record passes through and is forgotten.</Empty>;
  return (
    <>
      <Section title={state.title} />
      {state.total > 0 && (
        <VirtualTable
          label="State"
          columns={columnsOf(state)}
          rows={state.rows}
          offset={state.offset}
          total={state.total}
          onPage={onPage}
          onPick={state.rows[0]?.mark && ((row: StateRow) => pick(row.mark))}
        />
      )}
    </>
  );
}
