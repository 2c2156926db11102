import type { Command } from '../ui/command';
import { copySql, saveSql } from './copying';
import { chooseScript, newScript } from './opening';
import { goToSql, hasScript, hideSql } from './panel';
import { hasFormerScript, restoreScript } from './replacing';

export const commands: Command[] = [
  { id: 'new-sql', title: 'New SQL script', group: 'File', run: newScript },
  { id: 'open-sql', title: 'Open a SQL script…', group: 'File', run: chooseScript },
  { id: 'copy-sql', title: 'Copy SQL', group: 'Export', enabled: hasScript, run: copySql },
  { id: 'save-sql', title: 'Save SQL as…', group: 'Export', enabled: hasScript, run: saveSql },
  {
    id: 'restore-sql',
    title: 'Restore the detached SQL',
    group: 'Edit',
    enabled: hasFormerScript,
    run: restoreScript,
  },
  {
    id: 'show-sql',
    title: 'Edit the SQL',
    group: 'View',
    keys: 'S',
    enabled: hasScript,
    run: () => goToSql(),
  },
  { id: 'hide-sql', title: 'Hide the SQL', group: 'View', enabled: hasScript, run: hideSql },
];
