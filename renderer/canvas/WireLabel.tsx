import { X } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { EdgeStatus, Token } from '../../shared/query/replay/edge-status';
import { Fate } from '../../shared/trace/decisions';
import { compactNumber } from '../ui/compact-number';
import { NodeIcon } from './NodeIcon';
import type { Label } from './label-room';

interface Props {
  label: Label;
  status: EdgeStatus | undefined;
  hashed: boolean;
}

/** A wire's count, token and queue. Each is left out whole where it has no room: see `fitting.ts`. */
export function WireLabel({ label: { x, y, before, after, sided }, status, hashed }: Props): ReactNode {
  const style = { translate: `${x}px ${y}px`, '--before': `${before}px`, '--after': `${after}px` };
  return (
    // The key has it fitted again when its room changes.
    <div
      key={`${before} ${after} ${sided}`}
      className="wire-label numeric"
      style={style as CSSProperties}
      data-sided={sided}
    >
      {status && (
        <span className="wire-count" data-raised={status.token !== undefined} data-fit>
          <span data-rank={1}>{compactNumber(status.sent)}</span>
        </span>
      )}
      {status?.token && <TokenChip token={status.token} />}
      {status && status.queued > 0 ? (
        <Queue {...status} />
      ) : (
        hashed &&
        !status?.token && (
          <span className="wire-queue wire-hash" data-fit>
            <span data-rank={1}>hash</span>
          </span>
        )
      )}
    </div>
  );
}

function Queue({ queued, capacity }: EdgeStatus): ReactNode {
  return (
    <span className="wire-queue" data-full={queued >= capacity} data-fit>
      <meter aria-label="Queue" value={queued} max={capacity} />
      <span data-rank={1}>
        {compactNumber(queued)}
        <span data-rank={2}>/{compactNumber(capacity)}</span>
      </span>
    </span>
  );
}

function TokenChip({ token }: { token: Token }): ReactNode {
  if (token.kind === 'barrier') return <Chip look="token-barrier" text={String(token.number)} />;
  if (token.kind === 'idle') return <Chip look="token-watermark" text="idle" />;
  if (!('label' in token))
    return (
      <span className="token token-watermark">
        <NodeIcon type="watermark" />
      </span>
    );
  const tone =
    token.fate === Fate.Dropped
      ? 'dropped'
      : token.fate === Fate.Late || token.fate === Fate.Partial
        ? 'late'
        : 'on-time';
  return (
    <Chip look={`token-${token.kind} token-row tone-${tone}`} text={token.label || '●'}>
      {tone === 'dropped' && <X aria-hidden />}
    </Chip>
  );
}

function Chip({ look, text, children }: { look: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <span className={`token ${look}`} data-fit>
      <span className="token-text" data-rank={1}>
        {text}
      </span>
      {children}
    </span>
  );
}
