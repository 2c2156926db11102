import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { problemInWords } from '../../shared/graph/problem-words';
import { edgeKey } from '../../shared/schema/pipeline';
import { useMistake } from '../sql/mistake';
import { goToSql, useShowsSql } from '../sql/panel';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { rerun } from '../state/run';
import { select, showCanvas, showTab } from '../state/view';
import { Button } from '../ui/Button';

/** Why the replay is not of the pipeline as it is now. */
export function Obstacle(): ReactNode {
  const problem = useChecked((checked) => checked.problems[0]);
  const pipeline = useDocument((state) => state.pipeline);
  const [mistake, showsSql] = [useMistake(), useShowsSql()];
  const isInScript = mistake?.place !== undefined;
  const show = (): void => {
    if (isInScript) return goToSql(mistake.ranges[0]);
    const edge = pipeline.edges[problem?.edge ?? -1];
    select(problem?.node === undefined ? [] : [problem.node], edge ? [edgeKey(edge)] : []);
    showTab('settings');
    showCanvas();
  };
  // The SQL panel gives the cause, beside its place.
  const words = isInScript
    ? `The SQL has an error${mistake.place && ` at ${mistake.place}`}.${showsSql ? '' : ` ${mistake.cause}`}`
    : mistake && showsSql
      ? 'The job cannot run. The cause is under its SQL.'
      : problem && problemInWords(problem, pipeline);
  return (
    <div className="shell-obstacle" role="alert">
      <CircleAlert aria-hidden className="tone-dropped" />
      <p>{words ?? 'The run was stopped.'}</p>
      {isInScript || (problem?.node ?? problem?.setting ?? problem?.edge) !== undefined ? (
        <Button onClick={show}>Show</Button>
      ) : (
        <Button onClick={() => void rerun()}>Run again</Button>
      )}
    </div>
  );
}
