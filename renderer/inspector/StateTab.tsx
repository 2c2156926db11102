import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTime } from '../../shared/base/time-text';
import { formatNumber } from '../../shared/base/words';
import { nameOf } from '../../shared/schema/pipeline';
import { CheckpointView } from '../faults/CheckpointView';
import { useMoment } from '../state/moment';
import { useRun, useWatched } from '../state/run';
import { select, useView } from '../state/view';
import { Button } from '../ui/Button';
import { Menu, MenuItem } from '../ui/Menu';
import { Empty, Section } from '../ui/Text';
import { StateTable } from './StateTable';
import './inspector.css';

/** The watched node at the cursor, or the checkpoint that is picked. */
export function StateTab(): ReactNode {
  const id = useWatched();
  const shown = useRun((run) => run.shown);
  const moment = useMoment((state) => state.moment);
  const checkpoint = useView((view) => view.mark?.kind === 'checkpoint');
  const status = id === undefined ? undefined : moment?.nodes.get(id);
  if (!shown || !moment || !status || id === undefined)
    return <Empty>State appears here once the pipeline runs.</Empty>;
  if (checkpoint) return <CheckpointView />;

  const { style, nodes } = shown.overview;
  const name = (of: string): string => nameOf(shown.pipeline.nodes.find((node) => node.id === of)!);
  const chooser = (
    <Button look="quiet" className="inspector-chooser" title="Show another node">
      <span className="truncate" title={name(id)}>
        {name(id)}
      </span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <>
      <Section
        title={
          <Menu trigger={chooser}>
            {nodes.map((each) => (
              <MenuItem key={each} checked={each === id} onSelect={() => select([each])}>
                {name(each)}
              </MenuItem>
            ))}
          </Menu>
        }
        aside={`at ${formatTime(moment.at, style)}`}
      >
        <dl className="inspector-facts numeric">
          {status.watermark !== undefined && (
            <Fact term="Watermark">
              <span className="tone-watermark">{formatTime(status.watermark, style)}</span>
              {status.idle && ' · idle'}
            </Fact>
          )}
          {status.heldBy !== undefined && <Fact term="Held by">{name(status.heldBy)}</Fact>}
          <Fact term="So far">{status.lines[0]}</Fact>
          {status.dropped > 0 && (
            <Fact term="Dropped">
              <span className="tone-dropped">{formatNumber(status.dropped)}</span> as late
            </Fact>
          )}
        </dl>
      </Section>
      <StateTable key={id} node={id} frame={moment.frame} />
    </>
  );
}

function Fact({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="faint">{term}</dt>
      <dd>{children}</dd>
    </>
  );
}
