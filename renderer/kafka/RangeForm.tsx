import type { ReactNode } from 'react';
import { DEFAULT_LAST, type CaptureRange, type TypedRange } from '../../shared/protocol/capture';
import { Segments } from '../ui/Select';
import { Field, Help } from './Field';

/** What was typed for every kind, so that a look at another loses nothing. */
export type RangeDraft = Required<TypedRange> & { kind: CaptureRange['kind'] };

export const FIRST_DRAFT: RangeDraft = {
  kind: 'last',
  last: String(DEFAULT_LAST),
  from: '1h ago',
  to: '',
  live: '1m',
};

const KINDS = { last: 'Last messages', between: 'Between two times', live: 'Live' };
const HELP = {
  last: 'The newest of the whole topic, so all partitions cover the same time.',
  between: 'By Kafka’s timestamps. Write “2h ago”, or “2026-03-14 12:00” in UTC.',
  live: 'Records when each message really arrives, so arrival times need no guess.',
};

export function typedRange({ kind, last, from, to, live }: RangeDraft): TypedRange {
  if (kind === 'between') return { from: from.trim() || '0', to: to.trim() || undefined };
  return kind === 'last' ? { last } : { live };
}

export function RangeForm({
  draft,
  problem,
  onChange,
}: {
  draft: RangeDraft;
  problem?: string;
  onChange: (draft: RangeDraft) => void;
}): ReactNode {
  const field = (name: keyof TypedRange, label: string, placeholder?: string): ReactNode => (
    <Field
      label={label}
      placeholder={placeholder}
      value={draft[name]}
      onText={(text) => onChange({ ...draft, [name]: text })}
    />
  );
  return (
    <div className="kafka-range">
      <span className="kafka-label" aria-hidden>
        Range
      </span>
      <Segments
        label="Range"
        options={KINDS}
        value={draft.kind}
        onChoose={(kind) => onChange({ ...draft, kind })}
      />
      <div className="kafka-bounds">
        {draft.kind === 'last' && field('last', 'Messages')}
        {draft.kind === 'between' && field('from', 'From', 'the start')}
        {draft.kind === 'between' && field('to', 'To', 'the end')}
        {draft.kind === 'live' && field('live', 'Listen for')}
      </div>
      <Help help={HELP[draft.kind]} problem={problem} />
    </div>
  );
}
