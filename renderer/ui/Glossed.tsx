import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import glossary from '../../lessons/glossary.json';

const MEANINGS = new Map(Object.entries(glossary).map(([term, meaning]) => [term.toLowerCase(), meaning]));
const TERMS = new RegExp(`\\b((?:${[...MEANINGS.keys()].join('|')})(?:s|es)?)\\b`, 'i');

const meaningOf = (word: string): string | undefined =>
  [/$/, /s$/, /es$/].map((ending) => MEANINGS.get(word.toLowerCase().replace(ending, ''))).find(Boolean);

/** Text in which the first use of each term of the glossary explains itself on hover. */
export function Glossed({ text }: { text: string }): ReactNode {
  const parts = text.split(TERMS);
  const meanings = parts.map((part, index) => (index % 2 === 1 ? meaningOf(part) : undefined));
  return parts.map((part, index) =>
    meanings[index] === undefined || meanings.indexOf(meanings[index]) < index ? (
      part
    ) : (
      <Tooltip.Root key={index}>
        <Tooltip.Trigger asChild>
          <span className="term">{part}</span>
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="floating term-meaning" sideOffset={4} collisionPadding={8}>
            {meanings[index]}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    ),
  );
}
