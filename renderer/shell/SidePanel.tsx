import { BookOpen, FilePlus, House } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Panel, usePanelRef } from 'react-resizable-panels';
import { Palette } from '../canvas/Palette';
import { LessonPanel } from '../lessons/LessonPanel';
import { useLesson } from '../lessons/stage';
import { Boundary } from '../ui/Boundary';
import { Button } from '../ui/Button';
import { runCommand } from '../ui/command';

const widthFor = (lessons: boolean): number =>
  innerWidth < 1400 ? (lessons ? 310 : 152) : lessons ? 350 : 172;

/** The palette, or the open lesson. */
export function SidePanel(): ReactNode {
  const panel = usePanelRef();
  const lessons = useLesson((state) => state.open);
  useEffect(
    () =>
      useLesson.subscribe((now, before) =>
        now.open === before.open ? undefined : panel.current?.resize(widthFor(now.open)),
      ),
    [panel],
  );
  return (
    <Panel
      panelRef={panel}
      defaultSize={widthFor(false)}
      minSize={140}
      maxSize="45"
      groupResizeBehavior="preserve-pixel-size"
    >
      <div className="shell-side">
        {lessons ? (
          <Boundary>
            <LessonPanel />
          </Boundary>
        ) : (
          <>
            <Palette />
            <div className="shell-doors">
              <Button look="quiet" icon={FilePlus} onClick={() => runCommand('import')}>
                Import events
              </Button>
              <Button look="quiet" icon={BookOpen} onClick={() => runCommand('lessons')}>
                Lessons
              </Button>
              <Button look="quiet" icon={House} onClick={() => runCommand('start')}>
                Start page
              </Button>
            </div>
          </>
        )}
      </div>
    </Panel>
  );
}
