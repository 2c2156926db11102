import { Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/base/words';
import type { OutputRow } from '../../shared/insight/faults/sink-output';
import type { Status } from '../../shared/insight/faults/write-status';
import { nameOf } from '../../shared/schema/pipeline';
import { SKIP, useQuery } from '../state/query';
import { useRun } from '../state/run';
import { askAboutSink, pick, select, useView } from '../state/view';
import { showTableOf } from '../table/outlet';
import { goTo } from '../transport/playback';
import { Button, IconButton } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Segments, Select } from '../ui/Select';
import { Empty, Section, Sentence } from '../ui/Text';
import { TWO_LINES, VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { Wrapped } from '../ui/Wrapped';
import { usePage } from '../ui/long-list';
import { SaveMenu } from './SaveMenu';
import { shownSink, sinksIn } from './export-rows';

const TONES: Partial<Record<Status, string>> = {
  committed: 'tone-on-time',
  visible: 'tone-on-time',
  repeated: 'tone-late',
  lost: 'tone-dropped',
  aborted: 'tone-dropped',
};

const COLUMNS: TableColumn<OutputRow>[] = [
  {
    title: 'Written',
    width: '1fr',
    cell: ({ name, text, retraction }) => {
      const Fields = retraction ? 's' : 'span';
      return (
        <>
          <Wrapped text={name} />
          <br />
          <Fields className="soft">
            <Wrapped text={text} />
          </Fields>
        </>
      );
    },
  },
  {
    title: 'Reader',
    align: 'right',
    cell: ({ status, seen, time, since }) => (
      <>
        <span className={TONES[status] ?? 'faint'}>
          {seen && status === 'aborted' ? 'seen, aborted' : status}
        </span>
        <br />
        <span className="faint" title={`Written at ${time}; ${status} since ${since}`}>
          {since.replace(/^.* /, '')}
        </span>
      </>
    ),
  },
];

/** What a sink has written by the cursor, beside what a reader outside sees. */
export function OutputTab(): ReactNode {
  const pipeline = useRun((run) => run.shown?.pipeline);
  const sink = shownSink(
    pipeline,
    useView((view) => view.watched),
  );
  const frame = useView((view) => view.frame);
  const [only, setOnly] = useState<'written' | 'seen'>('written');
  const [page, onPage] = usePage();
  const output = useQuery('output', sink ? { sink: sink.id, frame, only, ...page } : SKIP);
  const empty = useRun((run) => sink && run.shown?.overview.emptySinks.includes(sink.id));
  if (!pipeline) return <Empty>What a sink writes appears here once the pipeline has run.</Empty>;
  if (!sink) return <Empty>Wire a sink, and what it writes appears here.</Empty>;
  if (!output) return null;
  const sinks = sinksIn(pipeline);
  return (
    <>
      <Section>
        <div className="row">
          {sinks.length > 1 ? (
            <Select
              aria-label="Sink"
              options={Object.fromEntries(sinks.map((each) => [each.id, nameOf(each)]))}
              value={sink.id}
              onChoose={(id) => select([id])}
            />
          ) : (
            <h2 className="grow tone-strong">{nameOf(sink)}</h2>
          )}
          <IconButton icon={Table2} label="Show as a table" onClick={() => showTableOf(sink.id)} />
          <SaveMenu output={output} only={only} />
        </div>
        <p className="soft">
          <Glossed text={output.promise} />
        </p>
        {output.surprises.map((sentence, index) => (
          <p key={index} className="card">
            <Sentence of={sentence} />
          </p>
        ))}
        {empty && <Button onClick={() => askAboutSink(sink.id)}>Why is this sink empty?</Button>}
        <Segments
          label="Rows to list"
          options={{
            written: `${formatNumber(output.written)} written`,
            seen: `${formatNumber(output.seen)} seen outside`,
          }}
          value={only}
          onChoose={setOnly}
        />
        {output.written > 0 && (
          <p className="faint small" aria-label="Writes by status" role="group">
            {Object.entries(output.counts)
              .map(([status, writes]) => `${formatNumber(writes)} ${status}`)
              .join(' · ')}
          </p>
        )}
      </Section>
      {output.written > 0 ? (
        <VirtualTable
          label="Output"
          columns={COLUMNS}
          rowHeight={TWO_LINES}
          rows={output.rows}
          offset={output.offset}
          total={output.total}
          onPage={onPage}
          onPick={(row) => pick(row.mark)}
        />
      ) : (
        <Empty
          action={
            output.firstWrite !== undefined && (
              <Button onClick={() => goTo(output.firstWrite!)}>Go to the first write</Button>
            )
          }
        >
          {output.firstWrite === undefined
            ? 'Nothing reaches this sink in the whole run.'
            : 'Nothing has been written by this frame.'}
        </Empty>
      )}
    </>
  );
}
