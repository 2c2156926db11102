import glossary from '../../lessons/glossary.json';
import { Dialog, openDialog } from '../ui/Dialog';

export function showGlossary(): Promise<void> {
  return openDialog(() => (
    <Dialog title="Glossary" width={640}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <dl className="facts" tabIndex={0}>
        {Object.entries(glossary)
          .sort(([a], [b]) => a.localeCompare(b))
          .flatMap(([term, meaning]) => [
            <dt key={term} className="tone-strong">
              {term}
            </dt>,
            <dd key={meaning}>{meaning}</dd>,
          ])}
      </dl>
    </Dialog>
  ));
}
