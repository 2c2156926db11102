import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { NODE_TYPES } from '../../shared/nodes/types';
import type { NodeType } from '../../shared/schema/node-type';
import { Button } from '../ui/Button';
import { addNext } from './actions';
import { chooseNodeType } from './NodeChooser';
import { NodeIcon } from './NodeIcon';

/** The kind of data that a drag from the palette carries. */
export const NODE_DRAG = 'application/x-tidemark-node';

/** Lists `types`. Its search finds any. */
export function Palette({ types = NODE_TYPES }: { types?: readonly NodeType[] }): ReactNode {
  const groups = [...new Set(types.map((type) => type.section))];
  return (
    <nav className="palette" aria-label="Palette">
      <Button
        icon={Search}
        className="palette-find"
        onClick={() => void chooseNodeType().then((type) => type && addNext(type))}
      >
        Find a node <kbd>/</kbd>
      </Button>
      {groups.map((group) => (
        <div key={group} role="group" aria-label={group}>
          <p className="palette-group">{group}</p>
          {types
            .filter((type) => type.section === group)
            .map((type) => (
              <Button
                key={type.name}
                look="quiet"
                title={type.purpose}
                draggable
                onDragStart={(event) => event.dataTransfer.setData(NODE_DRAG, type.name)}
                onClick={() => addNext(type)}
              >
                <NodeIcon type={type.name} />
                {type.title}
              </Button>
            ))}
        </div>
      ))}
    </nav>
  );
}
