import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/base/problem';
import { capitalise } from '../../shared/base/words';
import { problemInWords } from '../../shared/graph/problem-words';
import { useMistake } from '../sql/mistake';
import { goToSql } from '../sql/panel';
import { useDocument } from '../state/document';
import { Button } from '../ui/Button';
import { Section } from '../ui/Text';

/** Why the document does not run, which is all that can be found until it does. */
export function Failure({ problem }: { problem: Problem }): ReactNode {
  const pipeline = useDocument((state) => state.pipeline);
  const mistake = useMistake();
  const cause = mistake?.cause ?? problemInWords(problem, pipeline);
  return (
    <Section>
      <div className="row finding" data-severity="error">
        <CircleAlert aria-label="Error" />
        <h2 className="grow tone-strong">Cannot run</h2>
        {mistake && (
          <Button look="quiet" onClick={() => goToSql(mistake.ranges[0])}>
            Show in the SQL
          </Button>
        )}
      </div>
      <p>{mistake?.place ? `${capitalise(mistake.place)}: ${cause}` : cause}</p>
      <p className="faint">Other findings appear once this is mended.</p>
    </Section>
  );
}
