import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';

const PAGE = 100;
/** Browsers cannot scroll an element much taller than this many rows. */
const MAX_ROWS = 1_000_000;

export interface TableColumn<Row> {
  title: string;
  /** A grid track; an equal share by default. */
  width?: string;
  align?: 'right';
  cell(row: Row): ReactNode;
}

/** The rows to fetch. */
export interface Page {
  offset: number;
  limit: number;
}

/** The page that a table wants, for the query that feeds it, and the `onPage` that keeps it current. */
export function usePage(): [Page, (offset: number) => void] {
  const [offset, setOffset] = useState(0);
  return [{ offset, limit: 3 * PAGE }, setOffset];
}

interface TableProps<Row> {
  label: string;
  columns: readonly TableColumn<Row>[];
  /** The rows at hand, of `total`; the first of them is number `offset`. */
  rows: readonly Row[];
  offset?: number;
  total?: number;
  rowHeight?: number;
  onPage?: (offset: number) => void;
  onPick?: (row: Row) => void;
  isPicked?: (row: Row) => boolean;
}

/** A table that draws only the rows in view. It fills a flex column. */
export function VirtualTable<Row>(props: TableProps<Row>): ReactNode {
  const {
    label,
    columns,
    rows,
    offset = 0,
    total = rows.length,
    rowHeight = 26,
    onPage,
    onPick,
    isPicked,
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the React compiler is not in use
  const virtual = useVirtualizer({
    count: Math.min(total, MAX_ROWS),
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const items = virtual.getVirtualItems();
  const wanted = Math.max(0, Math.floor((items[0]?.index ?? 0) / PAGE) - 1) * PAGE;
  useEffect(() => onPage?.(wanted), [onPage, wanted]);
  const gridTemplateColumns = columns.map((column) => column.width ?? 'minmax(0, 1fr)').join(' ');

  function onKeyDown(event: KeyboardEvent<HTMLElement>, row: Row): void {
    const { previousElementSibling: above, nextElementSibling: below } = event.currentTarget;
    const next = event.key === 'ArrowUp' ? above : event.key === 'ArrowDown' ? below : undefined;
    if (next instanceof HTMLElement) next.focus();
    else if (event.key === 'Enter') onPick?.(row);
    else return;
    event.preventDefault();
  }

  // Rows are placed one by one, which the table elements do not allow.
  /* oxlint-disable jsx-a11y/no-noninteractive-tabindex */
  return (
    <div
      ref={scroller}
      className="table"
      role="table"
      aria-label={label}
      aria-rowcount={total + 1}
      tabIndex={0}
    >
      <div className="table-row table-head" role="row" style={{ gridTemplateColumns }}>
        {columns.map(({ title, align }, index) => (
          <span
            key={index}
            className="truncate"
            role="columnheader"
            title={title}
            style={{ textAlign: align }}
          >
            {title}
          </span>
        ))}
      </div>
      <div role="rowgroup" style={{ position: 'relative', height: virtual.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index - offset];
          if (row === undefined) return null;
          return (
            <div
              key={index}
              className="table-row"
              role="row"
              aria-rowindex={index + 2}
              aria-current={isPicked?.(row) || undefined}
              tabIndex={onPick && (index === items[0]!.index ? 0 : -1)}
              style={{ gridTemplateColumns, position: 'absolute', top: start, height: rowHeight }}
              onClick={() => onPick?.(row)}
              onKeyDown={(event) => onKeyDown(event, row)}
            >
              {columns.map((column, at) => {
                const content = column.cell(row);
                const title = typeof content === 'string' ? content : undefined;
                return (
                  <span
                    key={at}
                    className="truncate"
                    role="cell"
                    title={title}
                    style={{ textAlign: column.align }}
                  >
                    {content}
                  </span>
                );
              })}
            </div>
          );
        })}
      </div>
    </div>
  );
}
