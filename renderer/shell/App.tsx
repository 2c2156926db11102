import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Transport } from '../transport/Transport';
import { Boundary } from '../ui/Boundary';
import { Dialogs } from '../ui/Dialog';
import { Toasts } from '../ui/Toasts';
import { CanvasPanel } from './CanvasPanel';
import { HostLost } from './HostLost';
import { Inspector } from './Inspector';
import { LowerPanel } from './LowerPanel';
import { SidePanel } from './SidePanel';
import { TopBar } from './TopBar';
import './shell.css';

export function App(): ReactNode {
  return (
    <div className="shell">
      <div>
        <TopBar />
        <HostLost />
      </div>
      <main>
        <Group>
          <SidePanel />
          <Separator className="shell-separator" aria-label="Resize the palette" />
          <Panel minSize={420}>
            <Group orientation="vertical">
              <CanvasPanel />
              <Separator className="shell-separator" aria-label="Resize the canvas" />
              <Panel minSize={120}>
                <LowerPanel />
              </Panel>
            </Group>
          </Panel>
          <Separator className="shell-separator" aria-label="Resize the inspector" />
          <Panel
            defaultSize={innerWidth < 1400 ? 328 : 352}
            minSize={320}
            maxSize="60"
            groupResizeBehavior="preserve-pixel-size"
          >
            <Inspector />
          </Panel>
        </Group>
      </main>
      <Boundary>
        <Transport />
      </Boundary>
      <Dialogs />
      <Toasts />
    </div>
  );
}
