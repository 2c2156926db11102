import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import { X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { formatTime } from '../../shared/base/time-text';
import { capitalise, formatNumber } from '../../shared/base/words';
import { causeInWords } from '../../shared/graph/problem-words';
import { describeNode, nodeType } from '../../shared/nodes/types';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { SIDES } from '../../shared/schema/stream';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { isStale, useRun, useWatched } from '../state/run';
import { askAboutSink } from '../state/view';
import { PORTS } from './card-size';
import { NodeIcon } from './NodeIcon';

export type FlowNode = Node<{ node: PipelineNode; broken: boolean }>;

export function NodeCard({ id, data: { node } }: NodeProps<FlowNode>): ReactNode {
  const type = nodeType(node.type);
  const { title, summary } = useMemo(() => describeNode(node), [node]);
  const problem = useChecked((checked) => checked.problems.find((each) => each.node === id));
  const cause = problem && causeInWords({ ...problem, file: undefined }, useDocument.getState().pipeline);
  const watched = useWatched() === id;
  return (
    <div
      className="node"
      data-broken={problem !== undefined}
      data-watched={watched}
      title={`${nameOf(node)} (${title})${cause ? `: ${cause}` : ''}`}
    >
      <div className="node-head">
        <p className="node-name">
          <NodeIcon type={node.type} />
          <span>{nameOf(node)}</span>
        </p>
        <p className="node-summary faint" title={summary}>
          {summary || title}
        </p>
      </div>
      {problem ? (
        <p className="node-problem">
          <span>{cause}</span>
        </p>
      ) : (
        <NodeNumbers id={id} />
      )}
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
          <Handle
            id="late"
            type="source"
            position={Position.Bottom}
            style={{ left: PORTS.late }}
            title="Late output"
          />
          <Drops id={id} />
        </>
      )}
    </div>
  );
}

function NodeNumbers({ id }: { id: string }): ReactNode {
  const status = useMoment(({ moment }) => moment?.nodes.get(id));
  const style = useRun((run) => run.shown?.overview.style);
  const stale = useRun(isStale);
  if (!status || !style || stale) return <div className="node-numbers" />;
  return (
    <div className="node-numbers numeric">
      {status.watermark !== undefined && (
        <p className="node-watermark" title={`Its watermark: ${formatTime(status.watermark, style)}`}>
          {!style.dated && <NodeIcon type="watermark" />}
          <span className="truncate" data-dated={style.dated}>
            {formatTime(status.watermark, style)}
          </span>
        </p>
      )}
      {status.lines.map((line) => (
        <p key={line} className="node-count" title={line}>
          {line}
        </p>
      ))}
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

function Drops({ id }: { id: string }): ReactNode {
  const dropped = useMoment(({ moment }) => moment?.nodes.get(id)?.dropped ?? 0);
  const wired = useDocument(({ pipeline }) =>
    pipeline.edges.some(({ from, output }) => from === id && output),
  );
  const stale = useRun(isStale);
  if (dropped === 0 || wired || stale) return null;
  return (
    <p className="node-drops numeric">
      <b>
        <X aria-hidden /> {formatNumber(dropped)} dropped
      </b>
      <span className="node-more">late output not wired</span>
    </p>
  );
}
