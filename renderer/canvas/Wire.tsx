import { BaseEdge, EdgeLabelRenderer, type Edge, type EdgeProps } from '@xyflow/react';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Token } from '../../shared/query/replay/edge-status';
import { Fate } from '../../shared/trace/decisions';
import { useMoment } from '../state/moment';
import { isStale, useRun } from '../state/run';
import { NodeIcon } from './NodeIcon';
import { pathThrough, type Route } from './routes';

/** An edge to a node that does not exist has no route. */
export type FlowEdge = Edge<{ route?: Route; hashed: boolean; broken: boolean; targeted: boolean }>;

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

export function Wire(props: EdgeProps<FlowEdge>): ReactNode {
  const { id, data, selected, targetX } = props;
  const stale = useRun(isStale);
  const status = useMoment(({ moment }) => (stale ? undefined : moment?.edges.get(id)));
  if (!data!.route) return null;
  const { points, label } = data!.route;
  const tone = data!.broken
    ? 'broken'
    : selected || data!.targeted
      ? 'selected'
      : status?.token
        ? 'active'
        : 'quiet';
  return (
    <g className="wire" data-tone={tone} data-late={props.sourceHandleId === 'late'}>
      <BaseEdge path={pathThrough(points)} interactionWidth={28} />
      <path className="wire-head" d={`M${targetX + 1} ${points.at(-1)!.y}l-7 -4v8z`} />
      <EdgeLabelRenderer>
        <div className="wire-label numeric" style={{ translate: `${label.x}px ${label.y}px` }}>
          <span className="wire-count" data-raised={status?.token !== undefined}>
            {status && COMPACT.format(status.sent)}
          </span>
          {status?.token && <TokenChip token={status.token} />}
          {status && status.queued > 0 ? (
            <span className="wire-queue" data-full={status.queued >= status.capacity}>
              <meter aria-label="Queue" value={status.queued} max={status.capacity} />
              {COMPACT.format(status.queued)}/{COMPACT.format(status.capacity)}
            </span>
          ) : (
            data!.hashed && !status?.token && <span className="wire-queue wire-hash">hash</span>
          )}
        </div>
      </EdgeLabelRenderer>
    </g>
  );
}

function TokenChip({ token }: { token: Token }): ReactNode {
  if (token.kind === 'barrier') return <span className="token token-barrier">{token.number}</span>;
  if (!('label' in token))
    return (
      <span className="token token-watermark">
        {token.kind === 'idle' ? 'idle' : <NodeIcon type="watermark" />}
      </span>
    );
  const tone =
    token.fate === Fate.Dropped
      ? 'dropped'
      : token.fate === Fate.Late || token.fate === Fate.Partial
        ? 'late'
        : 'on-time';
  return (
    <span className={`token token-${token.kind} tone-${tone}`}>
      <span className="truncate">{token.label || '●'}</span>
      {tone === 'dropped' && <X aria-hidden />}
    </span>
  );
}
