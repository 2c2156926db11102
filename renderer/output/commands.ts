import { hasFreshRun, useRun } from '../state/run';
import type { Command } from '../ui/command';
import { entriesOf } from '../ui/panels';
import { exportSink, FORMATS, sinksIn } from './export-rows';

export const commands: Command[] = entriesOf(FORMATS).map(([format, title]) => ({
  id: `export-${format}`,
  title: `Sink's rows as ${title} (whole run, as seen outside)…`,
  group: 'Export',
  enabled: () => hasFreshRun() && sinksIn(useRun.getState().shown?.pipeline).length > 0,
  run: () => exportSink(format, 'the rows seen outside at the end of the run', { only: 'seen' }),
}));
