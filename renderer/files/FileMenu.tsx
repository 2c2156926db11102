import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { shorten } from '../../shared/base/words';
import { documentName } from '../../shared/graph/document-name';
import type { Draft } from '../../shared/protocol/host';
import { commands as imports } from '../import/commands';
import { commands as scripts } from '../sql/commands';
import { isUnsaved, useDocument } from '../state/document';
import { host } from '../state/host';
import { Button } from '../ui/Button';
import { keysText } from '../ui/command';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { commands } from './commands';
import { useDisk } from './disk';
import { recoverDraft } from './drafts';
import { openPath } from './opening';
import { fileName, folderOf } from './paths';

/** The document's name, which opens the menu of files, and whether it is saved. */
export function FileMenu(): ReactNode {
  const name = useDocument(documentName);
  const path = useDocument((state) => state.path);
  const unsaved = useDocument(isUnsaved);
  const fate = useDisk((disk) => disk.fate);
  const keptIn = useDocument((state) => state.keptIn);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [recent, setRecent] = useState<string[]>([]);
  const refresh = (): void => {
    void host.drafts().then(setDrafts);
    void host.recentFiles().then(setRecent);
  };
  const trigger = (
    <Button
      look="quiet"
      className="files-name"
      aria-label={`File: ${name}`}
      title={path ? `${name}\n${path}` : name}
    >
      <span className="truncate">{name}</span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} onOpenChange={refresh}>
        {[...commands, ...scripts, ...imports]
          .filter(({ group }) => group === 'File')
          .map((command) => (
            <MenuItem
              key={command.id}
              hint={command.keys && keysText(command.keys)}
              onSelect={() => void command.run()}
            >
              {command.title}
            </MenuItem>
          ))}
        {drafts.length + recent.length > 0 && <MenuSeparator />}
        {drafts.map((draft) => (
          <MenuItem key={draft.id} hint="unsaved" onSelect={() => void recoverDraft(draft)}>
            Recover {draft.name}
          </MenuItem>
        ))}
        {recent.map((each) => (
          <MenuItem
            key={each}
            hint={shorten(fileName(folderOf(each).slice(0, -1)), 24)}
            onSelect={() => void openPath(each)}
          >
            {fileName(each)}
          </MenuItem>
        ))}
      </Menu>
      <span className={`files-state ${fate ? 'tone-late' : 'faint'}`}>
        {fate ?? (unsaved ? 'Edited' : keptIn ? 'Kept with the lesson' : path && 'Saved')}
      </span>
    </>
  );
}
