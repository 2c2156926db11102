import type { Command } from '../ui/command';
import { chooseEvents } from './importing';

export const commands: Command[] = [
  { id: 'import', title: 'Import events…', group: 'File', keys: 'Mod+I', run: () => chooseEvents() },
];
