import { Crosshair, Scan, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { lengthOfRange } from '../../shared/query/timeline/viewport';
import { useMoment } from '../state/moment';
import { SKIP, useQuery } from '../state/query';
import { useRun, useWatched } from '../state/run';
import { useView } from '../state/view';
import { Button, IconButton } from '../ui/Button';
import { Toolbar } from '../ui/TabbedPanel';
import { KeyFilter } from './KeyFilter';
import { Plot } from './Plot';
import { useViewport, viewAround } from './use-viewport';
import { isSound, zoomedView } from './use-zoom';

export function Timeline(): ReactNode {
  const node = useWatched()!;
  const style = useRun((run) => run.shown!.overview.style);
  const moment = useMoment((state) => state.moment);
  const mark = useView((view) => view.mark);
  const extent = useQuery('extent', node);
  const { viewport, setViewport } = useViewport(extent?.usual, moment?.at);
  const explained = useQuery(
    'explain',
    mark && moment ? { mark, frame: mark.kind === 'entry' ? moment.frame : 0 } : SKIP,
  );
  if (!extent || !viewport || !moment) return null;

  const explanation = explained?.mark.node === node ? explained : undefined;
  const close = explanation && viewAround(explanation);
  const zoom = (factor: number): void =>
    isSound(zoomedView(viewport, factor)) ? setViewport(zoomedView(viewport, factor)) : undefined;
  const hasStrays =
    viewport === extent.usual && lengthOfRange(extent.whole.event) > 1.2 * lengthOfRange(extent.usual.event);
  return (
    <>
      <Toolbar>
        <KeyFilter node={node} />
        <span className="timeline-zoom">
          {close && (
            <IconButton icon={Crosshair} label="Zoom to what is picked" onClick={() => setViewport(close)} />
          )}
          <IconButton icon={ZoomOut} label="Zoom the timeline out" onClick={() => zoom(0.5)} />
          <IconButton icon={ZoomIn} label="Zoom the timeline in" onClick={() => zoom(2)} />
          <IconButton icon={Scan} label="Show the whole run" onClick={() => setViewport(undefined)} />
        </span>
      </Toolbar>
      <Plot
        node={node}
        viewport={viewport}
        onView={setViewport}
        cursor={moment}
        style={style}
        explanation={explanation}
      />
      {hasStrays && (
        <Button className="timeline-strays" onClick={() => setViewport(extent.whole)}>
          Show the rows that lie far off
        </Button>
      )}
    </>
  );
}
