import type { Command } from '../ui/command';

export const commands: Command[] = [];
