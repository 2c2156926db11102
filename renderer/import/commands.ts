import type { Command } from '../ui/command';
import { captureEvents, chooseEvents } from './importing';

export const commands: Command[] = [
  { id: 'import', title: 'Import events…', group: 'File', keys: 'Mod+I', run: () => chooseEvents() },
  { id: 'capture', title: 'Import from Kafka…', group: 'File', run: () => captureEvents() },
];
