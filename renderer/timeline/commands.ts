import { fileStem } from '../files/paths';
import { saveAs } from '../files/save-as';
import { useDocument } from '../state/document';
import type { Command } from '../ui/command';
import { deletePickedRow, pickedRecord } from './row-editing';
import { pngOf, svgOf } from './snapshot';

const plot = (): SVGSVGElement | null => document.querySelector('svg.plot');

export const commands: Command[] = [
  {
    id: 'delete-row',
    title: 'Delete the picked row',
    group: 'Edit',
    keys: 'Delete',
    enabled: () => pickedRecord() !== undefined,
    run: deletePickedRow,
  },
  ...Object.entries({ svg: svgOf, png: pngOf }).map(([format, make]): Command => ({
    id: `export-${format}`,
    title: `Timeline as ${format.toUpperCase()}…`,
    group: 'Export',
    enabled: () => plot() !== null,
    run: () =>
      saveAs(
        {
          title: 'Save the timeline',
          name: `${fileStem(useDocument.getState().pipeline.name)}.${format}`,
          extensions: [format],
        },
        () => make(plot()!),
      ),
  })),
];
