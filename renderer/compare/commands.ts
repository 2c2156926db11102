import { useRun } from '../state/run';
import type { Command } from '../ui/command';
import { showChooser } from './Chooser';
import { compareEngines, pinRun } from './comparing';

const enabled = (): boolean => useRun.getState().shown !== undefined;

export const commands: Command[] = [
  { id: 'pin', title: 'Pin this run to compare', group: 'Analyse', enabled, run: pinRun },
  { id: 'compare-engines', title: 'Compare all engines', group: 'Analyse', enabled, run: compareEngines },
  { id: 'choose-engine', title: 'Choose an engine…', group: 'Analyse', enabled, run: showChooser },
];
