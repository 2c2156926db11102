import { commands as canvas } from '../canvas/commands';
import { commands as compare } from '../compare/commands';
import { commands as faults } from '../faults/commands';
import { commands as files } from '../files/commands';
import { commands as flink } from '../flink/commands';
import { commands as imports } from '../import/commands';
import { commands as lessons } from '../lessons/commands';
import { commands as output } from '../output/commands';
import { commands as sql } from '../sql/commands';
import { redo, undo } from '../state/document';
import { rerun } from '../state/run';
import { showLower, showTab } from '../state/view';
import { commands as timeline } from '../timeline/commands';
import { commands as transport } from '../transport/commands';
import { register, type Command } from '../ui/command';
import { entriesOf, INSPECTOR_TABS, LOWER_VIEWS } from '../ui/panels';
import { finishTyping } from '../ui/typing';
import { commands as why } from '../why/commands';
import { openPalette } from './CommandPalette';
import { commands as modes } from './modes';

const afterTyping = (act: () => void) => (): void => {
  finishTyping();
  act();
};

/** Every command, in the order of the palette. */
export const COMMANDS: readonly Command[] = [
  ...files,
  ...imports,
  { id: 'undo', title: 'Undo', group: 'Edit', keys: 'Mod+Z', whileEditing: true, run: afterTyping(undo) },
  {
    id: 'redo',
    title: 'Redo',
    group: 'Edit',
    keys: 'Mod+Shift+Z',
    otherKeys: 'Mod+Y',
    whileEditing: true,
    run: afterTyping(redo),
  },
  ...canvas,
  ...transport,
  ...why,
  { id: 'rerun', title: 'Reread the files and run again', group: 'Replay', run: rerun },
  ...faults,
  ...compare,
  ...timeline,
  ...output,
  ...flink,
  ...sql,
  ...lessons,
  ...modes,
  ...entriesOf(LOWER_VIEWS).map(([view, title]): Command => ({
    id: `show-${view}`,
    title: `Show ${title}`,
    group: 'View',
    run: () => showLower(view),
  })),
  ...entriesOf(INSPECTOR_TABS).map(([tab, title], index): Command => ({
    id: `inspect-${tab}`,
    title: `Inspect ${title}`,
    group: 'View',
    keys: String(index + 1),
    run: () => showTab(tab),
  })),
  {
    id: 'commands',
    title: 'Commands',
    group: 'View',
    keys: 'Mod+K',
    whileTyping: true,
    run: () => openPalette(COMMANDS),
  },
];

register(COMMANDS);
