import { BaseEdge, EdgeLabelRenderer, getSmoothStepPath, type Edge, type EdgeProps } from '@xyflow/react';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Token } from '../../shared/query/replay/edge-status';
import { Fate } from '../../shared/trace/decisions';
import { useMoment } from '../state/moment';
import { isStale, useRun } from '../state/run';
import { NodeIcon } from './NodeIcon';

export type FlowEdge = Edge<{ hashed: boolean; broken: boolean; targeted: boolean }>;

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

export function Wire(props: EdgeProps<FlowEdge>): ReactNode {
  const { id, data, selected, targetX, targetY } = props;
  const [path, x, y] = getSmoothStepPath({ ...props, borderRadius: 10, offset: 14, targetX: targetX - 4 });
  const stale = useRun(isStale);
  const status = useMoment(({ moment }) => (stale ? undefined : moment?.edges.get(id)));
  const tone = data!.broken
    ? 'broken'
    : selected || data!.targeted
      ? 'selected'
      : status?.token
        ? 'active'
        : 'quiet';
  return (
    <g className="wire" data-tone={tone} data-late={props.sourceHandleId === 'late'}>
      <BaseEdge path={path} interactionWidth={28} />
      <path className="wire-head" d={`M${targetX + 1} ${targetY}l-7 -4v8z`} />
      <EdgeLabelRenderer>
        <div className="wire-label numeric" style={{ translate: `${x}px ${y}px` }}>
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
            data!.hashed && !status?.token && <span className="wire-queue">hash</span>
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
