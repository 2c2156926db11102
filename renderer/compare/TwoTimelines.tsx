import type { ReactNode } from 'react';
import type { Ticket } from '../../shared/protocol/host';
import type { Extent } from '../../shared/query/timeline/extent';
import type { Viewport } from '../../shared/query/timeline/viewport';
import { SKIP, useQuery } from '../state/query';
import { useRun, useWatched } from '../state/run';
import { Plot, type PlotProps } from '../timeline/Plot';
import { useViewport } from '../timeline/use-viewport';
import './compare.css';

interface TwoProps {
  sides: readonly { title: string; ticket: Ticket }[];
  /** The processing time of the cursor. */
  at: number;
}

/** The watched node in two runs, on one cursor and one viewport. */
export function TwoTimelines({ sides: [left, right], at }: TwoProps): ReactNode {
  const [first, second] = [useSide(left!.ticket), useSide(right!.ticket)];
  const span = (axis: keyof Viewport): readonly [number, number] => {
    const ends = [first, second].flatMap(({ extent }) => extent?.usual[axis] ?? []);
    return [Math.min(...ends), Math.max(...ends)];
  };
  const whole = first.extent && second.extent && { event: span('event'), processing: span('processing') };
  const { viewport, setViewport } = useViewport(whole, at);
  return (
    <div className="compare-timelines">
      {viewport &&
        [first, second].map(({ node }, index) => (
          <Side
            key={index}
            {...[left!, right!][index]!}
            node={node!}
            at={at}
            viewport={viewport}
            onView={setViewport}
          />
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
  ...plot
}: Pick<PlotProps, 'node' | 'viewport' | 'onView'> & {
  title: string;
  ticket: Ticket;
  at: number;
}): ReactNode {
  const style = useRun((run) => run.shown!.overview.style);
  const frame = useQuery('frameAt', at, plot.ticket) ?? 0;
  return (
    <section aria-label={title}>
      <h3 className="truncate">{title}</h3>
      <Plot {...plot} cursor={{ frame, at }} style={style} />
    </section>
  );
}
