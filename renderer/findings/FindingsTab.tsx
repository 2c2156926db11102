import { Check, CircleAlert, Crosshair, Info, TriangleExclamationPoint } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalise } from '../../shared/base/words';
import type { Finding, Severity } from '../../shared/explanation/finding';
import { SourceProfile } from '../import/Profile';
import { useLacksFiles } from '../sql/MadeUp';
import { goToLine } from '../sql/panel';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { useQuery } from '../state/query';
import { showLower, useView } from '../state/view';
import { pause } from '../transport/playback';
import { Button } from '../ui/Button';
import { Empty, Section } from '../ui/Text';
import { Failure } from './Failure';
import { Fixes } from './Fixes';
import { useFindings } from './use-findings';
import './findings.css';

const ICONS = { notice: Info, warning: TriangleExclamationPoint, error: CircleAlert };

function SeverityIcon({ of }: { of: Severity }): ReactNode {
  const Icon = ICONS[of];
  return <Icon aria-label={capitalise(of)} />;
}

function jumpToFinding({ mark, frame, node }: Finding): void {
  pause();
  useView.setState((view) => ({
    mark,
    frame: frame ?? view.frame,
    watched: mark && 'node' in mark ? mark.node : node,
  }));
  showLower('timeline');
}

export function FindingsTab(): ReactNode {
  const findings = useFindings();
  const files = useQuery('fileNotes', undefined);
  const lacksFiles = useLacksFiles();
  const problem = useChecked((checked) => checked.problems[0]);
  const isBegun = useDocument(({ pipeline }) => pipeline.nodes.length > 0 || !!pipeline.script?.trim());
  if (problem && isBegun) return <Failure problem={problem} />;
  if (!findings || findings === 'outdated')
    return <Empty>Findings appear here once the pipeline has run.</Empty>;
  return (
    <>
      {!lacksFiles && findings.every(({ severity }) => severity === 'notice') && (
        <Section>
          <p className="row">
            <Check aria-hidden className="tone-on-time" /> No warning: these settings suit these rows.
          </p>
        </Section>
      )}
      <Findings findings={findings} />
      {files?.map(({ id, name, oddities }) => (
        <Section key={id} title={`About ${name}`}>
          {oddities.map((oddity) => (
            <p key={oddity} className="soft">
              {oddity}
            </p>
          ))}
          <SourceProfile id={id} />
        </Section>
      ))}
    </>
  );
}

function Findings({ findings }: { findings: readonly Finding[] }): ReactNode {
  return findings.map((finding, index) => (
    <Section key={`${finding.code} ${finding.node} ${index}`}>
      <div className="row finding" data-severity={finding.severity}>
        <SeverityIcon of={finding.severity} />
        <h2 className="grow tone-strong">{capitalise(finding.code.replaceAll('-', ' '))}</h2>
        {finding.line !== undefined && (
          <Button look="quiet" title="Go there in the SQL" onClick={() => goToLine(finding.line!)}>
            Line {finding.line}
          </Button>
        )}
        {finding.frame !== undefined && (
          <Button look="quiet" icon={Crosshair} onClick={() => jumpToFinding(finding)}>
            Show
          </Button>
        )}
      </div>
      <p>{finding.message}</p>
      <Fixes finding={finding} quiet={finding.severity === 'notice'} />
    </Section>
  ));
}
