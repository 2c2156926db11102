import { hasFreshRun } from '../state/run';
import type { Command } from '../ui/command';
import { showChooser } from './Chooser';
import { compareEngines, pinRun } from './comparing';

export const commands: Command[] = [
  { id: 'pin', title: 'Pin this run to compare', group: 'Analyse', enabled: hasFreshRun, run: pinRun },
  {
    id: 'compare-engines',
    title: 'Compare all engines',
    group: 'Analyse',
    enabled: hasFreshRun,
    run: compareEngines,
  },
  {
    id: 'choose-engine',
    title: 'Choose an engine…',
    group: 'Analyse',
    enabled: hasFreshRun,
    run: showChooser,
  },
];
