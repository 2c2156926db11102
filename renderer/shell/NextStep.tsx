import { ArrowRight, Check, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { nodeType } from '../../shared/nodes/types';
import type { Overview } from '../../shared/query/replay/overview';
import { nameOf, type Pipeline } from '../../shared/schema/pipeline';
import { addNext, tidy } from '../canvas/actions';
import { graphBounds } from '../canvas/camera';
import { lackOf, type Lack } from '../canvas/next-step';
import { isStrungOut } from '../canvas/tidy';
import { chooseEvents } from '../import/importing';
import { StartPage } from '../lessons/StartPage';
import { needsFile } from '../sql/table-words';
import { chooseTableFile } from '../sql/tables';
import { useChecked } from '../state/checked';
import { isBlank, useDocument } from '../state/document';
import { useRun } from '../state/run';
import { cancelUpload, readingInWords, useAwaitedUpload } from '../state/uploads';
import { select, showLower, useView } from '../state/view';
import { showTableOf } from '../table/outlet';
import { Button } from '../ui/Button';
import { Obstacle } from './Obstacle';

const HOW_TO_START = 'Drag a source here from the palette, double-click and type, or drop an event file.';

interface Step {
  text: string;
  action: string;
  run: () => unknown;
}

/** Adds a node of a type, wired after another if one is given. */
const adding = (type: string, after?: string) => (): void => {
  select(after === undefined ? [] : [after]);
  addNext(nodeType(type)!);
};

function stepFor(lack: Exclude<Lack, { lacks: 'mending' }>): Step {
  if (lack.lacks === 'source')
    return {
      text: 'Nothing can run without a source of rows.',
      action: 'Add a source',
      run: adding('source'),
    };
  const [{ id }, name] = [lack.node, nameOf(lack.node)];
  switch (lack.lacks) {
    case 'rows':
      return {
        text: `${name} has no rows. Give it a file, or type or generate some in its settings.`,
        action: 'Choose a file…',
        run: () => chooseEvents(id),
      };
    case 'reader':
      return {
        text: `Nothing reads ${name} yet. A watermark usually comes next; drag from its output for any other node.`,
        action: 'Add a watermark',
        run: adding('watermark', id),
      };
    case 'sink':
      return {
        text: `What leaves ${name} reaches no sink. Drag from its output to go on, or end it here.`,
        action: 'Add a sink',
        run: adding('sink', id),
      };
  }
}

function lastStep({ script, nodes }: Pipeline, overview: Overview | undefined): Step {
  const table = script === undefined ? undefined : nodes.find(needsFile);
  if (!table && overview?.isTable)
    return {
      text: 'Every node is wired.',
      action: 'Show the table',
      run: () => showTableOf(overview.result),
    };
  if (!table)
    return { text: 'Every node is wired.', action: 'Show the timeline', run: () => showLower('timeline') };
  return {
    text: `${nameOf(table)} has made-up rows. Drop its dump on it.`,
    action: 'Choose a file…',
    run: () => chooseTableFile(table),
  };
}

/** Lies over the canvas. In Design, which has no lower panel, it says what to do next or why nothing runs. */
export function NextStep(): ReactNode {
  const isDesign = useView((view) => view.mode === 'design');
  const blank = useDocument(isBlank);
  const isUnplanned = useDocument(
    ({ pipeline }) => pipeline.script !== undefined && pipeline.nodes.length === 0,
  );
  if (isUnplanned)
    return (
      <div className="shell-blank">
        <p>The graph appears here as soon as the script is a whole job.</p>
      </div>
    );
  if (!blank) return isDesign && <StepBar />;
  return (
    <div className="shell-blank">
      {isDesign ? (
        <>
          <h2>Start with a source</h2>
          <p>{HOW_TO_START}</p>
          <Button onClick={adding('source')}>Add a source</Button>
          <StartPage />
        </>
      ) : (
        <p>{HOW_TO_START}</p>
      )}
    </div>
  );
}

function StepBar(): ReactNode {
  const pipeline = useDocument((state) => state.pipeline);
  const { problems, previews } = useChecked();
  const stopped = useRun((run) => run.stopped);
  const overview = useRun((run) => run.shown?.overview);
  const upload = useAwaitedUpload();
  const lack = lackOf(pipeline, problems, (id) => previews.get(id)?.rows);
  if (stopped || lack?.lacks === 'mending')
    return (
      <div className="shell-next">
        <Obstacle />
      </div>
    );
  const graph = graphBounds();
  const waiting = upload && {
    text: readingInWords(upload),
    action: 'Cancel',
    run: () => cancelUpload(upload),
  };
  const { text, action, run } = waiting ?? (lack ? stepFor(lack) : lastStep(pipeline, overview));
  return (
    <div className="shell-next">
      <div className="shell-step">
        {lack || pipeline.nodes.some(needsFile) ? (
          <ArrowRight aria-hidden className="tone-watermark" />
        ) : (
          <Check aria-hidden className="tone-on-time" />
        )}
        <p role="status" aria-label="Next step">
          {text}
        </p>
        <Button onClick={() => void run()}>{action}</Button>
        {graph && isStrungOut(graph) && (
          <Button icon={Workflow} title="Tidy the layout (T)" onClick={tidy}>
            Wrap to fit
          </Button>
        )}
      </div>
    </div>
  );
}
