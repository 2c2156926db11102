import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/base/words';
import type { SinkOutput } from '../../shared/insight/faults/sink-output';
import { isStale, useRun } from '../state/run';
import { IconButton } from '../ui/Button';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { entriesOf } from '../ui/panels';
import { exportSink, FORMATS } from './export-rows';

/** Saves the rows that are listed or, where the run goes on to change them, those at its end. */
export function SaveMenu({ output, only }: { output: SinkOutput; only: 'written' | 'seen' }): ReactNode {
  const stale = useRun(isStale);
  const items = (rows: number, when: string, frame?: number): ReactNode => {
    const words = `${count(rows, 'row')} ${only === 'seen' ? 'seen outside' : only} ${when}`;
    return entriesOf(FORMATS).map(([format, title]) => (
      <MenuItem
        key={format}
        hint={`${title}…`}
        onSelect={() => void exportSink(format, words, { only, frame })}
      >
        {words}
      </MenuItem>
    ));
  };
  return (
    <Menu align="end" trigger={<IconButton icon={Download} label="Save its rows" disabled={stale} />}>
      {output.atEnd && (
        <>
          {items(output[only], `so far, at ${output.time}`, output.frame)}
          <MenuSeparator />
        </>
      )}
      {items((output.atEnd ?? output)[only], only === 'seen' ? 'at the end of the run' : 'in the whole run')}
    </Menu>
  );
}
