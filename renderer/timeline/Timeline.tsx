import { Crosshair, Scan, ZoomIn, ZoomOut } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { lengthOfRange } from '../../shared/query/timeline/viewport';
import { giveWay } from '../state/first-picture';
import { useMoment } from '../state/moment';
import { SKIP, useAnswer, useQuery } from '../state/query';
import { useRun, useWatched } from '../state/run';
import { useView } from '../state/view';
import { Button, IconButton } from '../ui/Button';
import { Toolbar } from '../ui/TabbedPanel';
import { KeyFilter } from './KeyFilter';
import { Plot } from './Plot';
import { Strip } from './Strip';
import { Framing, useViewport } from './use-viewport';
import { ViewSwitch } from './ViewSwitch';
import { scaled, zoomAround } from './zoom';

const FRAMING = new Framing('timeline zoom');

export function Timeline(): ReactNode {
  const id = useId();
  const node = useWatched()!;
  const style = useRun((run) => run.shown!.overview.style);
  const moment = useMoment((state) => state.moment);
  const [mark, key, frame] = [
    useView((view) => view.mark),
    useView((view) => view.key),
    useView((view) => view.frame),
  ];
  const extent = useQuery('extent', node);
  const { answer: step, from: stepped } = useAnswer('step', { node, key, frame });
  const { viewport, isZoomed, setZoom } = useViewport(FRAMING, { extent, node, step, stepped });
  const explained = useQuery(
    'explain',
    mark && moment ? { mark, frame: mark.kind === 'entry' ? moment.frame : 0 } : SKIP,
  );
  if (!extent || !viewport || !moment) return null;

  const explanation = explained?.mark.node === node ? explained : undefined;
  const close = explanation && zoomAround(explanation);
  const zoom = (factor: number): void => setZoom(scaled(viewport, factor, step));
  const hasStrays =
    viewport === extent.usual && lengthOfRange(extent.whole.event) > 1.2 * lengthOfRange(extent.usual.event);
  return (
    <>
      <Toolbar>
        <KeyFilter node={node} />
      </Toolbar>
      <div className="timeline-bar">
        <ViewSwitch />
        <Strip
          {...{ node, isZoomed, style }}
          whole={extent.delays.processing}
          shown={viewport.processing}
          onShow={(processing) => setZoom({ processing })}
          at={moment.at}
          controls={id}
        />
        {hasStrays && (
          <Button className="small" onClick={() => setZoom(extent.whole)}>
            Show far-off rows
          </Button>
        )}
        <span className="timeline-zoom">
          <IconButton
            icon={Crosshair}
            label="Zoom to what is picked"
            disabled={!close}
            onClick={() => setZoom(close)}
          />
          <IconButton icon={ZoomOut} label="Zoom the timeline out" onClick={() => zoom(0.5)} />
          <IconButton icon={ZoomIn} label="Zoom the timeline in" onClick={() => zoom(2)} />
          <IconButton icon={Scan} label="Show the whole run" onClick={() => setZoom(undefined)} />
        </span>
      </div>
      <Plot
        {...{ id, node, viewport, style, explanation, step }}
        onView={setZoom}
        cursor={moment}
        onDrawn={giveWay}
      />
    </>
  );
}
