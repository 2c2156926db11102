import { CircleAlert } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { problemInWords } from '../../shared/graph/problem-words';
import { CompareView } from '../compare/CompareView';
import { SubtasksView } from '../faults/SubtasksView';
import { HealthView } from '../health/HealthView';
import { StartPage } from '../lessons/StartPage';
import { ReprocessView } from '../reprocess/ReprocessView';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { isStale, rerun, useRun } from '../state/run';
import { select, showLower, showTab, useView, type LowerView } from '../state/view';
import { SweepView } from '../sweep/SweepView';
import { Timeline } from '../timeline/Timeline';
import { Button } from '../ui/Button';
import { LOWER_VIEWS } from '../ui/panels';
import { TabbedPanel } from '../ui/TabbedPanel';
import { Empty } from '../ui/Text';
import { ResultsView } from '../why/ResultsView';

const VIEWS: Record<LowerView, ComponentType> = {
  timeline: Timeline,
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
  const hasRun = useRun((run) => run.shown !== undefined);
  const stale = useRun(isStale);
  const halted = useRun((run) => run.refused.length > 0 || run.stopped);
  const blank = useDocument(({ pipeline, opening }) => opening > 0 && pipeline.nodes.length === 0);
  const View = VIEWS[lower];
  return (
    <TabbedPanel label="Views" titles={LOWER_VIEWS} shown={lower} onShow={showLower}>
      {halted && !blank && <Obstacle />}
      {blank ? (
        <StartPage />
      ) : hasRun ? (
        <div className="shell-view" data-stale={stale}>
          <View />
        </div>
      ) : (
        <Empty>{halted ? 'The replay appears here as soon as the pipeline can run.' : 'Running…'}</Empty>
      )}
    </TabbedPanel>
  );
}

/** Why the replay is not of the pipeline as it is now. */
function Obstacle(): ReactNode {
  const problem = useChecked((checked) => checked.problems[0]);
  const pipeline = useDocument((state) => state.pipeline);
  const show = (): void => {
    select(problem?.node === undefined ? [] : [problem.node]);
    showTab('settings');
  };
  return (
    <div className="shell-obstacle" role="alert">
      <CircleAlert aria-hidden className="tone-dropped" />
      <p>{problem ? problemInWords(problem, pipeline) : 'The run was stopped.'}</p>
      {(problem?.node ?? problem?.setting ?? problem?.edge) !== undefined ? (
        <Button onClick={show}>Show</Button>
      ) : (
        <Button onClick={() => void rerun()}>Run again</Button>
      )}
    </div>
  );
}
