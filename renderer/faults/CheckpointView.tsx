import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { roughDuration } from '../../shared/base/duration';
import { formatNumber, list } from '../../shared/base/words';
import { formatBytes } from '../../shared/insight/health/units';
import { StateTable } from '../inspector/StateTable';
import { useQuery } from '../state/query';
import { pick, useView } from '../state/view';
import { IconButton } from '../ui/Button';
import { Select } from '../ui/Select';
import { Empty, Section, Sentence } from '../ui/Text';

/** The checkpoint that is picked: its offsets, and each node's snapshot. */
export function CheckpointView(): ReactNode {
  const index = useView(({ mark }) => (mark?.kind === 'checkpoint' ? mark.checkpoint : 0));
  const checkpoint = useQuery('checkpoint', index);
  const [chosen, setChosen] = useState<string>();
  if (!checkpoint) return <Empty>This run has no such checkpoint.</Empty>;
  const { number, total, verdict, offsets, snapshots, outcome, overtaken } = checkpoint;
  const stateful = snapshots.filter((each) => each.stateful && each.saved);
  const shown = stateful.find(({ node }) => node === chosen) ?? stateful[0];
  const waits = snapshots.filter(({ alignment }) => alignment > 0);
  return (
    <>
      <Section>
        <div className="row">
          <h2 className="grow tone-strong">Checkpoint {formatNumber(number)}</h2>
          <IconButton
            icon={ChevronLeft}
            label="Previous checkpoint"
            disabled={index === 0}
            onClick={() => pick({ kind: 'checkpoint', checkpoint: index - 1 })}
          />
          <IconButton
            icon={ChevronRight}
            label="Next checkpoint"
            disabled={index === total - 1}
            onClick={() => pick({ kind: 'checkpoint', checkpoint: index + 1 })}
          />
          <IconButton icon={X} label="Back to the state at the cursor" onClick={() => pick(undefined)} />
        </div>
        <p>
          <Sentence of={verdict} />
        </p>
        <dl className="facts numeric">
          {offsets.flatMap(({ source, offsets: read }, at) => [
            <dt key={at}>Offsets of {source}</dt>,
            <dd key={`${at} read`}>{list(read.map(String), 'and', 16)}</dd>,
          ])}
          {outcome === 'complete' && (
            <>
              <dt>Size</dt>
              <dd>
                about {formatBytes(checkpoint.bytes)}, {formatBytes(checkpoint.incrementalBytes)} of it new
              </dd>
            </>
          )}
          {overtaken !== undefined && (
            <>
              <dt>Queued records saved</dt>
              <dd>{formatNumber(overtaken)}</dd>
            </>
          )}
          {waits.flatMap(({ node, name, alignment }) => [
            <dt key={node}>Aligning at {name}</dt>,
            <dd key={`${node} took`}>{roughDuration(alignment)}</dd>,
          ])}
        </dl>
        {stateful.length > 1 && (
          <Select
            aria-label="Node"
            options={Object.fromEntries(stateful.map(({ node, name }) => [node, name]))}
            value={shown!.node}
            onChoose={setChosen}
          />
        )}
      </Section>
      {shown && (
        <StateTable
          key={shown.node}
          node={shown.node}
          frame={Math.max(...shown.saved!.frames)}
          snapshots={shown.saved!.frames}
        />
      )}
    </>
  );
}
