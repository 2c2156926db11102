import { useDocument } from '../state/document';
import type { Command } from '../ui/command';
import { chooseAndOpen, newDocument, save, saveUnderNewName } from './documents';
import { showMermaid } from './MermaidDialog';

export const commands: Command[] = [
  { id: 'new', title: 'New pipeline', group: 'File', keys: 'Mod+Alt+N', whileTyping: true, run: newDocument },
  { id: 'open', title: 'Open…', group: 'File', keys: 'Mod+O', whileTyping: true, run: chooseAndOpen },
  { id: 'save', title: 'Save', group: 'File', keys: 'Mod+S', whileTyping: true, run: afterTyping(save) },
  {
    id: 'save-as',
    title: 'Save as…',
    group: 'File',
    keys: 'Mod+Shift+S',
    whileTyping: true,
    run: afterTyping(saveUnderNewName),
  },
  {
    id: 'export-mermaid',
    title: 'Mermaid diagram…',
    group: 'Export',
    run: () => showMermaid(useDocument.getState().pipeline),
  },
];

/** Some fields take their text only when they are left. */
function afterTyping(act: () => Promise<unknown>): () => Promise<unknown> {
  return () => {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    return act();
  };
}
