import { Dices } from 'lucide-react';
import type { ReactNode } from 'react';
import { list } from '../../shared/base/words';
import { nameOf } from '../../shared/schema/pipeline';
import { useRun } from '../state/run';
import { useUploads } from '../state/uploads';
import { isMadeUp, needsFile } from './table-words';
import './sql.css';

/** Whether the shown run has made-up rows in the place of the user's own. */
export function useLacksFiles(): boolean {
  return useRun(({ shown }) => shown?.pipeline.nodes.some(needsFile) ?? false);
}

/** Stands above results that come of made-up rows. `advice` is for tables that wait for a file. */
export function MadeUpNote({ advice }: { advice: string }): ReactNode {
  const awaited = useUploads((state) => state.awaited);
  const nodes = useRun((run) => run.shown)?.pipeline.nodes ?? [];
  const tables = nodes.filter((node) => isMadeUp(node) && !awaited.has(node.id));
  if (tables.length === 0) return null;
  return (
    <p className="sql-made-up" role="note" aria-label="Made-up rows">
      <Dices aria-hidden />
      <span>
        <b>Made-up rows</b> in {list([...new Set(tables.map(nameOf))], 'and', 3)}.{' '}
        {tables.some(needsFile) ? advice : 'The real job makes up others.'}
      </span>
    </p>
  );
}
