import { NODE_TYPES } from '../../shared/nodes/types';
import { useDocument } from '../state/document';
import { select, showCanvas, showsSelection, useView } from '../state/view';
import type { Command } from '../ui/command';
import { addNext, deleteSelection, nudge, paste, selectedFragment, tidy } from './actions';
import { fit } from './camera';
import { chooseNodeType } from './NodeChooser';

const NUDGES = { Left: [-16, 0], Right: [16, 0], Up: [0, -16], Down: [0, 16] } as const;
const hasNodes = (): boolean => useView.getState().nodes.length > 0;

export const commands: Command[] = [
  {
    id: 'delete',
    title: 'Delete',
    group: 'Edit',
    keys: 'Delete',
    enabled: showsSelection,
    run: deleteSelection,
  },
  {
    id: 'duplicate',
    title: 'Duplicate',
    group: 'Edit',
    keys: 'Mod+D',
    enabled: hasNodes,
    run: () => paste(selectedFragment()),
  },
  {
    id: 'select-all',
    title: 'Select all nodes',
    group: 'Edit',
    keys: 'Mod+A',
    run: selectAll,
  },
  {
    id: 'deselect',
    title: 'Select nothing',
    group: 'Edit',
    keys: 'Escape',
    run: () => useView.setState({ nodes: [], edges: [], mark: undefined, sink: undefined }),
  },
  { id: 'find-node', title: 'Find a node to add', group: 'Canvas', keys: '/', run: findNode },
  { id: 'tidy', title: 'Tidy the layout', group: 'Canvas', keys: 'T', run: tidy },
  { id: 'fit', title: 'Fit the graph', group: 'Canvas', keys: 'F', run: fit },
  ...NODE_TYPES.map((type): Command => ({
    id: `add-${type.name}`,
    title: `Add ${type.title}`,
    group: 'Canvas',
    run: () => addNext(type),
  })),
  ...Object.entries(NUDGES).map(([way, [dx, dy]]): Command => ({
    id: `nudge-${way}`,
    title: `Move the selection ${way.toLowerCase()}`,
    group: 'Canvas',
    keys: `Alt+Arrow${way}`,
    enabled: hasNodes,
    run: () => nudge(dx, dy),
  })),
];

function selectAll(): void {
  showCanvas();
  select(useDocument.getState().pipeline.nodes.map(({ id }) => id));
}

async function findNode(): Promise<void> {
  const type = await chooseNodeType();
  if (type) addNext(type);
}
