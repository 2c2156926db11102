import { useState, type ReactNode } from 'react';
import { count, formatNumber } from '../../shared/base/words';
import type { TopicSummary } from '../../shared/protocol/capture';
import { Empty } from '../ui/Text';
import { Field } from './Field';

const MAX_LISTED = 300;

interface TopicListProps {
  /** Undefined until they are listed. */
  topics: TopicSummary[] | undefined;
  topic: string;
  onChoose: (topic: string) => void;
}

/** A topic may be typed too, which also narrows the list. */
export function TopicList({ topics, topic, onChoose }: TopicListProps): ReactNode {
  const [sought, setSought] = useState('');
  const matching = topics?.filter(({ name }) => name.toLowerCase().includes(sought)) ?? [];
  const type = (text: string): void => {
    setSought(text.trim().toLowerCase());
    onChoose(text);
  };
  const lack = !topics
    ? 'The topics appear here once you list them.'
    : topics.length > 0
      ? 'No topic has that in its name.'
      : 'There is no topic that this user may see.';
  return (
    <div className="stack">
      <Field label="Topic" placeholder="Type a name, or choose one below" value={topic} onText={type} />
      <div className="kafka-topics" role="radiogroup" aria-label="Topics">
        {matching.length === 0 && <Empty>{lack}</Empty>}
        {matching.slice(0, MAX_LISTED).map(({ name, partitions }) => (
          <label key={name} className="menu-item" title={name}>
            <input type="radio" name="topic" checked={name === topic} onChange={() => onChoose(name)} />
            <span className="truncate">{name}</span>
            <span className="menu-hint">{count(partitions, 'partition')}</span>
          </label>
        ))}
        {matching.length > MAX_LISTED && (
          <Empty>
            Type a part of the name to see the other {formatNumber(matching.length - MAX_LISTED)}.
          </Empty>
        )}
      </div>
    </div>
  );
}
