import { Scan } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Ticket } from '../../shared/protocol/host';
import type { Extent } from '../../shared/query/timeline/extent';
import { SKIP, useQuery } from '../state/query';
import { useRun, useWatched } from '../state/run';
import { Plot, type PlotProps } from '../timeline/Plot';
import { Framing, useViewport } from '../timeline/use-viewport';
import { ViewSwitch } from '../timeline/ViewSwitch';
import { unionOfExtents } from '../timeline/zoom';
import { IconButton } from '../ui/Button';
import './compare.css';

const FRAMING = new Framing('compared zoom');

interface TwoProps {
  sides: readonly { title: string; ticket: Ticket }[];
  /** The processing time of the cursor. */
  at: number;
}

/** The watched node in two runs, on one cursor and one viewport. */
export function TwoTimelines({ sides: [left, right], at }: TwoProps): ReactNode {
  const [first, second] = [useSide(left!.ticket), useSide(right!.ticket)];
  const extent = useMemo(
    () => first.extent && second.extent && unionOfExtents(first.extent, second.extent),
    [first.extent, second.extent],
  );
  const step = useMemo(() => ({ at, frame: 0, isRow: false }), [at]);
  const { viewport, isZoomed, setZoom } = useViewport(FRAMING, {
    extent,
    node: first.node,
    ticket: left!.ticket,
    step,
  });
  return (
    <div className="compare-timelines">
      {viewport &&
        [first, second].map(({ node }, index) => (
          <Side
            key={index}
            {...[left!, right!][index]!}
            node={node!}
            beside={{ ticket: [right!, left!][index]!.ticket, node: [second, first][index]!.node! }}
            at={at}
            viewport={viewport}
            onView={setZoom}
          >
            {index === 1 && (
              <>
                {isZoomed && (
                  <IconButton icon={Scan} label="Show the whole run" onClick={() => setZoom(undefined)} />
                )}
                <ViewSwitch />
              </>
            )}
          </Side>
        ))}
    </div>
  );
}

function useSide(ticket: Ticket): { node?: string; extent?: Extent } {
  const watched = useWatched();
  const overview = useQuery('overview', undefined, ticket);
  const node = overview?.nodes.includes(watched ?? '') ? watched : overview?.focus;
  return { node, extent: useQuery('extent', node ?? SKIP, ticket) };
}

function Side({
  title,
  at,
  children,
  ...plot
}: Pick<PlotProps, 'node' | 'viewport' | 'onView' | 'beside'> & {
  title: string;
  ticket: Ticket;
  at: number;
  /** Controls to put beside its title. */
  children: ReactNode;
}): ReactNode {
  const style = useRun((run) => run.shown!.overview.style);
  const frame = useQuery('frameAt', at, plot.ticket) ?? 0;
  return (
    <section aria-label={title}>
      <div className="timeline-heading">
        <h3 className="truncate" title={title}>
          {title}
        </h3>
        {children}
      </div>
      <Plot {...plot} cursor={{ frame, at }} style={style} />
    </section>
  );
}
