import { documentName } from '../../shared/graph/document-name';
import { fileStem } from '../files/paths';
import { saveAs } from '../files/save-as';
import { useDocument } from '../state/document';
import { hasFreshRun, hasRun } from '../state/run';
import { showLower, useView } from '../state/view';
import type { Command } from '../ui/command';
import { tellProblem } from '../ui/Toasts';
import { deletePickedRow, pickedRecord } from './row-editing';
import { pngOf, svgOf } from './snapshot';
import { chooseView, currentView } from './use-viewport';

const DRAWN_WITHIN = 10_000;

/** The timeline itself, not another view's chart, once it is drawn. */
async function drawnTimeline(): Promise<SVGSVGElement | undefined> {
  for (const start = performance.now(); performance.now() - start < DRAWN_WITHIN;) {
    const plot = document.querySelector<SVGSVGElement>('svg.plot[data-drawn=shown]');
    if (plot) return plot;
    await new Promise(requestAnimationFrame);
  }
  tellProblem({ message: 'The timeline has no room to be drawn. Make its panel taller.' });
  return undefined;
}

function saveTimeline(format: string, make: typeof svgOf | typeof pngOf): Promise<boolean> {
  showLower('timeline');
  const name = `${fileStem(documentName(useDocument.getState()))}.${format}`;
  return saveAs({ title: 'Save the timeline', name, extensions: [format] }, async () => {
    const plot = await drawnTimeline();
    return plot && make(plot);
  });
}

export const commands: Command[] = [
  {
    id: 'delete-row',
    title: 'Delete the picked row',
    group: 'Edit',
    keys: 'Delete',
    enabled: () => pickedRecord() !== undefined,
    run: deletePickedRow,
  },
  {
    id: 'switch-view',
    title: 'Switch between Two clocks and Delay',
    group: 'View',
    keys: 'V',
    enabled: hasRun,
    run() {
      const { lower, mode } = useView.getState();
      // With no timeline in sight, the first press only shows it.
      if (mode === 'design' || !['timeline', 'compare', 'reprocess'].includes(lower)) showLower('timeline');
      else chooseView(currentView() === 'delay' ? 'two-clocks' : 'delay');
    },
  },
  ...Object.entries({ svg: svgOf, png: pngOf }).map(([format, make]): Command => ({
    id: `export-${format}`,
    title: `Timeline as ${format.toUpperCase()}…`,
    group: 'Export',
    enabled: hasFreshRun,
    run: () => saveTimeline(format, make),
  })),
];
