import { BookOpen, FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Panel } from 'react-resizable-panels';
import { Palette } from '../canvas/Palette';
import { Button } from '../ui/Button';
import { runCommand } from './commands';

export function SidePanel(): ReactNode {
  return (
    <Panel
      defaultSize={innerWidth < 1400 ? 152 : 172}
      minSize={140}
      maxSize="45"
      groupResizeBehavior="preserve-pixel-size"
    >
      <div className="shell-side">
        <Palette />
        <div className="shell-doors">
          <Button look="quiet" icon={FilePlus} onClick={() => runCommand('import')}>
            Import events
          </Button>
          <Button look="quiet" icon={BookOpen} onClick={() => runCommand('lessons')}>
            Lessons
          </Button>
        </div>
      </div>
    </Panel>
  );
}
