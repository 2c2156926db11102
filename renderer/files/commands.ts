import { useDocument } from '../state/document';
import type { Command } from '../ui/command';
import { showMermaid } from './MermaidDialog';
import { chooseAndOpen, newDocument } from './opening';
import { save, saveUnderNewName } from './saving';

export const commands: Command[] = [
  { id: 'new', title: 'New pipeline', group: 'File', keys: 'Mod+Alt+N', whileTyping: true, run: newDocument },
  { id: 'open', title: 'Open…', group: 'File', keys: 'Mod+O', whileTyping: true, run: chooseAndOpen },
  {
    id: 'save',
    title: 'Save',
    group: 'File',
    keys: 'Mod+S',
    whileTyping: true,
    whileEditing: true,
    run: save,
  },
  {
    id: 'save-as',
    title: 'Save as…',
    group: 'File',
    keys: 'Mod+Shift+S',
    whileTyping: true,
    run: saveUnderNewName,
  },
  {
    id: 'export-mermaid',
    title: 'Mermaid diagram…',
    group: 'Export',
    run: () => showMermaid(useDocument.getState().pipeline),
  },
];
