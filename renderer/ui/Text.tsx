import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Sentence as Phrases } from '../../shared/base/sentence';
import { Glossed } from './Glossed';

export function Sentence({ of }: { of: Phrases }): ReactNode {
  return of.map((phrase, index) =>
    typeof phrase === 'string' ? (
      <Glossed key={index} text={phrase} />
    ) : (
      <span key={index} className={`tone-${phrase.tone}`}>
        {phrase.text}
      </span>
    ),
  );
}

/** A block of the inspector. `aside` is a quiet note, or a control, opposite the title. */
export function Section({
  title,
  aside,
  children,
}: {
  title?: ReactNode;
  aside?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <section className="section">
      {title && (
        <div className="section-head">
          <h2>{title}</h2>
          {aside && <span className="faint">{aside}</span>}
        </div>
      )}
      {children}
    </section>
  );
}

/** Stands above numbers that are no longer those of the document. */
export function OutOfDate({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div className="out-of-date" role="status" aria-label="Out of date">
      <History aria-hidden />
      <p>
        <b>Out of date.</b> {children}
      </p>
      {action}
    </div>
  );
}

/** Fills a panel that has nothing to show: why not, and what to do about it. */
export function Empty({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <p>{children}</p>
      {action}
    </div>
  );
}
