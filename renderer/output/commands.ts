import { useRun } from '../state/run';
import type { Command } from '../ui/command';
import { entriesOf } from '../ui/panels';
import { exportSink, sinksIn } from './export-rows';

export const commands: Command[] = entriesOf({ csv: 'CSV', jsonl: 'JSON Lines' }).map(([format, title]) => ({
  id: `export-${format}`,
  title: `Sink's rows as ${title}…`,
  group: 'Export',
  enabled: () => sinksIn(useRun.getState().shown?.pipeline).length > 0,
  run: () => exportSink(format),
}));
