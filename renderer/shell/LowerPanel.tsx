import type { ComponentType, ReactNode } from 'react';
import { CompareView } from '../compare/CompareView';
import { SubtasksView } from '../faults/SubtasksView';
import { HealthView } from '../health/HealthView';
import { StartPage } from '../lessons/StartPage';
import { ReprocessView } from '../reprocess/ReprocessView';
import { MadeUpNote } from '../sql/MadeUp';
import { formerRows } from '../sql/table-words';
import { isBlank, useDocument } from '../state/document';
import { useFirstPicture } from '../state/first-picture';
import { isStale, useRun } from '../state/run';
import { readingInWords, useAwaitedUpload } from '../state/uploads';
import { showLower, useView, type LowerView } from '../state/view';
import { SweepView } from '../sweep/SweepView';
import { TableView } from '../table/TableView';
import { FirstPicture } from '../timeline/FirstPicture';
import { Timeline } from '../timeline/Timeline';
import { TabbedPanel, Toolbar } from '../ui/TabbedPanel';
import { Empty, OutOfDate } from '../ui/Text';
import { LOWER_VIEWS } from '../ui/panels';
import { ResultsView } from '../why/ResultsView';
import { Obstacle } from './Obstacle';
import { WatchedNode } from './WatchedNode';

const VIEWS: Record<LowerView, ComponentType> = {
  timeline: Timeline,
  table: TableView,
  results: ResultsView,
  health: HealthView,
  subtasks: SubtasksView,
  sweep: SweepView,
  compare: CompareView,
  reprocess: ReprocessView,
};

/** The views on the run. Each can count on there being one. */
export function LowerPanel(): ReactNode {
  const lower = useView((view) => view.lower);
  const isAlone = useView((view) => view.mode === 'replay');
  const hasRun = useRun((run) => run.shown !== undefined);
  const stale = useRun(isStale);
  const halted = useRun((run) => run.refused.length > 0 || run.stopped);
  const blank = useDocument(isBlank);
  const isUnwritten = useDocument(({ pipeline }) => pipeline.script?.trim() === '');
  const first = useFirstPicture((state) => state.shown);
  const isPartial = first?.isOver === false;
  const upload = useAwaitedUpload();
  const ran = useRun((run) => run.shown?.pipeline);
  const showsRun = !blank && !isPartial && !upload;
  const former = useDocument(({ pipeline }) =>
    showsRun && stale && ran ? formerRows(ran, pipeline) : undefined,
  );
  const View = VIEWS[lower];
  return (
    <TabbedPanel label="Views" titles={LOWER_VIEWS} shown={lower} onShow={showLower}>
      <Toolbar>{isAlone && lower !== 'table' && <WatchedNode />}</Toolbar>
      {halted
        ? !blank && !isUnwritten && <Obstacle />
        : showsRun && !former && <MadeUpNote advice="Drop a dump to replay your own." />}
      {former && <OutOfDate>This is an earlier run, on {former}.</OutOfDate>}
      {blank ? (
        <StartPage />
      ) : isPartial ? null : upload ? (
        <Empty>{readingInWords(upload)}</Empty>
      ) : hasRun ? (
        <div className="shell-view" data-stale={stale}>
          <View />
        </div>
      ) : (
        <Empty>{halted ? 'The replay appears here as soon as the pipeline can run.' : 'Running…'}</Empty>
      )}
      {first && (isPartial || lower === 'timeline') && <FirstPicture of={first} />}
    </TabbedPanel>
  );
}
