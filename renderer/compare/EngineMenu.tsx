import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { withRunSetting } from '../../shared/schema/edits';
import { ENGINES } from '../../shared/schema/run-settings';
import { edit, useDocument } from '../state/document';
import { isStale, useRun } from '../state/run';
import { Button } from '../ui/Button';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { entriesOf } from '../ui/panels';
import { showChooser } from './Chooser';
import { compareEngines } from './comparing';

export function EngineMenu(): ReactNode {
  const written = useDocument(({ pipeline }) => pipeline.run?.engine ?? 'flink');
  const hasRun = useRun((run) => run.shown !== undefined && !isStale(run));
  const trigger = (
    <Button>
      <span className="faint">Engine</span>{' '}
      {entriesOf(ENGINES).find(([engine]) => engine === written)?.[1] ?? 'unknown'}{' '}
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      {entriesOf(ENGINES).map(([engine, title]) => (
        <MenuItem
          key={engine}
          checked={engine === written}
          onSelect={() => edit((pipeline) => withRunSetting(pipeline, ['engine'], engine))}
        >
          {title}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem disabled={!hasRun} onSelect={compareEngines}>
        Compare all engines
      </MenuItem>
      <MenuItem disabled={!hasRun} onSelect={() => void showChooser()}>
        Choose an engine…
      </MenuItem>
    </Menu>
  );
}
