import { Handle, Position, useUpdateNodeInternals, type Node, type NodeProps } from '@xyflow/react';
import { X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { capitalise, formatNumber } from '../../shared/base/words';
import { causeInWords } from '../../shared/graph/problem-words';
import { nodeType } from '../../shared/nodes/types';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { SIDES } from '../../shared/schema/stream';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { isStale, useRun, useWatched } from '../state/run';
import { askAboutSink } from '../state/view';
import { PORTS } from './card-size';
import { CardText } from './CardText';
import { roomUnder } from './label-room';
import { offersLateOutput } from './late-output';
import { placed } from './layout';

export type FlowNode = Node<{ node: PipelineNode; broken: boolean }>;

export function NodeCard({ id, data: { node } }: NodeProps<FlowNode>): ReactNode {
  const type = nodeType(node.type);
  const problem = useChecked((checked) => checked.problems.find((each) => each.node === id));
  // A line without its file would be read as one of the SQL.
  const cause =
    problem &&
    causeInWords({ ...problem, file: problem.place && problem.file }, useDocument.getState().pipeline);
  const watched = useWatched() === id;
  const lateWired = useDocument(({ pipeline }) =>
    pipeline.edges.some(({ from, output }) => from === id && output),
  );
  // React Flow measures a card's handles once, and this one may come later.
  const remeasure = useUpdateNodeInternals();
  const offersLate = useDocument(({ pipeline }) => offersLateOutput(pipeline, node));
  const hasLateHandle = lateWired || offersLate;
  useEffect(() => remeasure(id), [remeasure, id, hasLateHandle]);
  return (
    <div
      className="node"
      data-broken={problem !== undefined}
      data-watched={watched}
      title={`${nameOf(node)} (${type?.title ?? node.type})${cause ? `: ${cause}` : ''}`}
    >
      <CardText node={node} cause={cause} />
      {type?.inputs === 'sides'
        ? SIDES.map((side) => (
            <Handle
              key={side}
              id={side}
              type="target"
              position={Position.Left}
              className={`node-side node-${side}`}
              style={{ top: PORTS[side] }}
              title={`${capitalise(side)} input`}
            />
          ))
        : type?.inputs !== 'none' && <Handle id="in" type="target" position={Position.Left} />}
      {type?.outputs !== 'none' && <Handle id="out" type="source" position={Position.Right} />}
      {type?.outputs === 'none' && <WhyEmpty id={id} />}
      {type?.outputs === 'main and late' && (
        <>
          {hasLateHandle && (
            <Handle
              id="late"
              type="source"
              position={Position.Bottom}
              style={{ left: PORTS.late }}
              title="Late output"
            />
          )}
          {!lateWired && <Drops node={node} canBeWired={offersLate} />}
        </>
      )}
    </div>
  );
}

function WhyEmpty({ id }: { id: string }): ReactNode {
  const empty = useRun((run) => !isStale(run) && run.shown?.overview.emptySinks.includes(id));
  if (!empty) return null;
  return (
    <button
      type="button"
      className="node-empty nodrag"
      aria-label="Why is this sink empty?"
      onClick={(event) => {
        // To select the node would open its settings.
        event.stopPropagation();
        askAboutSink(id);
      }}
    >
      Why <span className="node-more">is this sink </span>empty?
    </button>
  );
}

function Drops({
  node: { id, position },
  canBeWired,
}: {
  node: PipelineNode;
  canBeWired: boolean;
}): ReactNode {
  const dropped = useMoment(({ moment }) => moment?.nodes.get(id)?.dropped ?? 0);
  const room = useDocument(({ pipeline }) =>
    roomUnder(
      position!,
      placed(pipeline).nodes.map((node) => node.position!),
    ),
  );
  const stale = useRun(isStale);
  if (dropped === 0 || stale) return null;
  return (
    <p key={room} className="node-drops numeric" data-room={room} data-fit>
      <b>
        <i data-rank={2}>
          <X aria-hidden />
        </i>
        <span>
          {formatNumber(dropped)}
          <span data-rank={1}> dropped</span>
        </span>
      </b>
      {room === 'free' && canBeWired && <span className="node-more">late output not wired</span>}
    </p>
  );
}
