import { Panel, useReactFlow, useViewport } from '@xyflow/react';
import { Minus, Plus, Scan, Settings2, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration, parseDuration } from '../../shared/base/duration';
import { useDocument } from '../state/document';
import { select, showTab } from '../state/view';
import { Button, IconButton } from '../ui/Button';
import { tidy } from './actions';
import { fit } from './camera';

function showRunSettings(): void {
  select([]);
  showTab('settings');
}

/** The run's main settings, and the controls of the view. */
export function CanvasBar(): ReactNode {
  const flow = useReactFlow();
  const { zoom } = useViewport();
  const run = useDocument(({ pipeline }) => pipeline.run);
  const every = parseDuration(run?.checkpointEvery);
  return (
    <>
      <Panel position="top-left" className="canvas-bar">
        <Button look="quiet" title="Settings of the run" onClick={showRunSettings}>
          <span>
            {every ? (
              <>
                Checkpoint every <b>{formatDuration(every)}</b>
              </>
            ) : (
              'No checkpoints'
            )}
          </span>
          <span className="shell-divider" />
          <span>
            At the end <b>{run?.end === 'hold' ? 'hold' : 'drain'}</b>
          </span>
          <Settings2 aria-hidden />
        </Button>
      </Panel>
      <Panel position="top-right" className="canvas-bar">
        <IconButton icon={Minus} label="Zoom out" onClick={() => void flow.zoomOut()} />
        <span className="numeric">{Math.round(zoom * 100)}%</span>
        <IconButton icon={Plus} label="Zoom in" onClick={() => void flow.zoomIn()} />
        <span className="shell-divider" />
        <IconButton icon={Scan} label="Fit the graph" hint="F" onClick={fit} />
        <IconButton icon={Workflow} label="Tidy the layout" hint="T" onClick={tidy} />
      </Panel>
    </>
  );
}
