import { CodeXml, FolderOpen, Redo2, Undo2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { EngineMenu } from '../compare/EngineMenu';
import { FileMenu } from '../files/FileMenu';
import { FindingsButton } from '../findings/FindingsButton';
import { useLesson } from '../lessons/stage';
import { hideSql, showSql, useHasScript, useShowsSql } from '../sql/panel';
import { isUnsaved, redo, undo, useDocument } from '../state/document';
import { useConnection } from '../state/host';
import { stopRun, useRun } from '../state/run';
import { cancelUpload, readingInWords, useAwaitedUpload } from '../state/uploads';
import { Button, IconButton } from '../ui/Button';
import { keysText, runCommand } from '../ui/command';
import { Logo } from '../ui/Logo';
import { Menu, MenuItem } from '../ui/Menu';
import { ProgressBar } from '../ui/ProgressBar';
import { COMMANDS } from './commands';
import { ModeSwitch } from './ModeSwitch';

export function TopBar(): ReactNode {
  const upload = useAwaitedUpload();
  const canUndo = useStore(useDocument.temporal, (history) => history.pastStates.length > 0) || !!upload;
  const canRedo = useStore(useDocument.temporal, (history) => history.futureStates.length > 0);
  return (
    <header className="shell-top">
      <Logo />
      <h1>Tidemark</h1>
      <FileMenu />
      <span className="shell-divider" />
      <IconButton icon={Undo2} label="Undo" hint={keysText('Mod+Z')} disabled={!canUndo} onClick={undo} />
      <IconButton
        icon={Redo2}
        label="Redo"
        hint={keysText('Mod+Shift+Z')}
        disabled={!canRedo}
        onClick={redo}
      />
      <ModeSwitch />
      <SqlSwitch />
      <OwnJob />
      <div className="shell-activity">
        <Activity />
      </div>
      <Button look="quiet" onClick={() => runCommand('commands')}>
        Commands <kbd>{keysText('Mod+K')}</kbd>
      </Button>
      <EngineMenu />
      <FindingsButton />
      <Menu
        align="end"
        trigger={
          <Button look="primary" icon={Upload}>
            Export
          </Button>
        }
      >
        <ExportItems />
      </Menu>
    </header>
  );
}

function SqlSwitch(): ReactNode {
  const [hasScript, shown] = [useHasScript(), useShowsSql()];
  const isDetached = useDocument(({ pipeline }) => pipeline.formerScript !== undefined);
  if (!hasScript)
    return (
      isDetached && (
        <Button
          look="quiet"
          icon={CodeXml}
          className="shell-restore"
          title="Go back to the script that this graph was detached from"
          onClick={() => runCommand('restore-sql')}
        >
          Restore SQL
        </Button>
      )
    );
  return (
    <div className="segments">
      <Button look="quiet" icon={CodeXml} aria-pressed={shown} onClick={shown ? hideSql : showSql}>
        SQL
      </Button>
    </div>
  );
}

/** The first screen is an example, and must show the way to the user's own job. */
function OwnJob(): ReactNode {
  const isUntouched = useDocument(
    (state) => state.opening === 1 && state.path === undefined && !isUnsaved(state),
  );
  const [hasScript, inLesson] = [useHasScript(), useLesson((state) => state.open)];
  if (!isUntouched || hasScript || inLesson) return null;
  return (
    <Button icon={FolderOpen} className="shell-own" onClick={() => runCommand('start')}>
      Your SQL or data…
    </Button>
  );
}

function ExportItems(): ReactNode {
  return COMMANDS.filter((command) => command.group === 'Export').map((command) => (
    <MenuItem
      key={command.id}
      hint={command.whyNot?.()}
      disabled={command.enabled?.() === false}
      onSelect={() => runCommand(command.id)}
    >
      {command.title}
    </MenuItem>
  ));
}

function Activity(): ReactNode {
  const progress = useRun((run) => run.progress);
  const connected = useConnection((state) => state.connected);
  const upload = useAwaitedUpload();
  if (upload)
    return <ProgressBar progress={{ doing: readingInWords(upload) }} onCancel={() => cancelUpload(upload)} />;
  return connected && progress && <ProgressBar progress={progress} onCancel={stopRun} />;
}
