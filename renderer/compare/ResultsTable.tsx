import { ChevronRight, CornerDownRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Cause, ComparedRow } from '../../shared/insight/compare/line-up';
import { latencyText, valueText } from '../../shared/insight/compare/words';
import { useRun } from '../state/run';
import { pick, startVisit, useView } from '../state/view';
import { Sentence } from '../ui/Text';
import { TWO_LINES, VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { Wrapped } from '../ui/Wrapped';
import './compare.css';

interface ResultsProps<Row> {
  label: string;
  titles: readonly string[];
  rows: readonly Row[];
  /** Columns after those of the sides. */
  more?: readonly TableColumn<Row>[];
}

/** A result, or one of the causes under it. */
interface Line<Row> {
  row: Row;
  cause?: Cause;
}

type Cell = ComparedRow['cells'][number];

/** Too long to read more than once in a row, as a pair is. */
const isLong = (cell: Cell): boolean => valueText(cell).length > 48;

function openWhy({ why, sentence }: Cause): void {
  if (why.ticket === useRun.getState().shown?.ticket) pick(why.mark, why.frame);
  else startVisit({ ...why, cause: sentence });
}

/** Each side's results, and under one that differs, its causes. Picking a cause opens it in Why. */
export function ResultsTable<Row extends ComparedRow>({
  label,
  titles,
  rows,
  more = [],
}: ResultsProps<Row>): ReactNode {
  const lines = useMemo(
    () => rows.flatMap((row): Line<Row>[] => [{ row }, ...row.causes.map((cause) => ({ row, cause }))]),
    [rows],
  );
  const asked = useView((view) => view.visit?.mark ?? view.mark);
  const several = new Set(rows.map(({ sink }) => sink)).size > 1;
  const isWide = useMemo(() => rows.some(({ cells }) => cells.some(isLong)), [rows]);
  const columns: TableColumn<Row>[] = [
    {
      title: 'Result',
      width: '1.6fr',
      cell: ({ sink, name, differs }) => (
        <span className={differs ? 'tone-dropped' : undefined}>
          <Wrapped text={`${differs ? '≠ ' : ''}${several ? `${sink} · ` : ''}${name}`} />
        </span>
      ),
    },
    ...titles.map((title, side): TableColumn<Row> => ({
      title,
      width: isWide && side === 0 ? '2.5fr' : '1fr',
      cell: ({ cells }) => <SideCell cells={cells} side={side} titles={titles} />,
    })),
    ...more.map((column) => ({ ...column, width: isWide ? '2.5fr' : '1.5fr' })),
  ];
  return (
    <div className="compare-results">
      <VirtualTable
        label={label}
        columns={columns.map((column) => ({ ...column, cell: ({ row }: Line<Row>) => column.cell(row) }))}
        rows={lines}
        rowHeight={TWO_LINES}
        across={({ cause }) => cause && <CauseText cause={cause} />}
        onPick={({ row, cause = row.causes[0] }) => cause && openWhy(cause)}
        isPicked={({ cause }) => cause !== undefined && cause.why.mark === asked}
      />
    </div>
  );
}

function SideCell({
  cells,
  side,
  titles,
}: {
  cells: readonly Cell[];
  side: number;
  titles: readonly string[];
}): ReactNode {
  const cell = cells[side] ?? null;
  const isAlike = (other: Cell): boolean => other?.value === cell?.value;
  const first = cells.findIndex(isAlike);
  return (
    <>
      <span className={cells.filter(isAlike).length * 2 > cells.length ? undefined : 'tone-strong'}>
        <Wrapped text={first < side && isLong(cell) ? `same as ${titles[first]}` : valueText(cell)} />
      </span>{' '}
      <span className="faint wrapped-word">{latencyText(cell)}</span>
    </>
  );
}

function CauseText({ cause: { sentence } }: { cause: Cause }): ReactNode {
  return (
    <span className="compare-cause">
      <CornerDownRight aria-hidden />
      <span className="grow">
        <Sentence of={sentence} />
      </span>
      <b>
        Why <ChevronRight aria-hidden />
      </b>
    </span>
  );
}
