import { ChevronRight, CornerDownRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { plainText } from '../../shared/base/sentence';
import type { Cause, ComparedRow } from '../../shared/insight/compare/line-up';
import { cellText } from '../../shared/insight/compare/words';
import { useRun } from '../state/run';
import { pick, startVisit, useView } from '../state/view';
import { Sentence } from '../ui/Text';
import { VirtualTable, type TableColumn } from '../ui/VirtualTable';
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
  const others = [
    ...titles.map((title, index): TableColumn<Row> => ({
      title,
      cell: ({ cells }) => {
        const text = cellText(cells[index] ?? null);
        const alike = cells.filter((cell) => cell?.value === cells[index]?.value).length;
        return (
          <span className={alike * 2 > cells.length ? undefined : 'tone-strong'} title={text}>
            {text}
          </span>
        );
      },
    })),
    ...more,
  ];
  const columns: TableColumn<Line<Row>>[] = [
    {
      title: 'Result',
      cell: ({ row: { sink, name, differs }, cause }) =>
        cause ? (
          <CauseText cause={cause} />
        ) : (
          <span className={differs ? 'tone-dropped' : ''} title={name}>
            {differs && '≠ '}
            {several && `${sink}: `}
            {name}
          </span>
        ),
    },
    ...others.map((column): TableColumn<Line<Row>> => ({
      ...column,
      cell: ({ row, cause }) => (cause ? null : column.cell(row)),
    })),
  ];
  return (
    <div className="compare-results">
      <VirtualTable
        label={label}
        columns={columns}
        rows={lines}
        rowHeight={34}
        onPick={({ row, cause = row.causes[0] }) => cause && openWhy(cause)}
        isPicked={({ cause }) => cause !== undefined && cause.why.mark === asked}
      />
    </div>
  );
}

function CauseText({ cause: { sentence } }: { cause: Cause }): ReactNode {
  return (
    <span className="compare-cause" title={plainText(sentence)}>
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
