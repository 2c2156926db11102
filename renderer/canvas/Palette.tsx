import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeType } from '../../shared/schema/node-type';
import { NODE_TYPES } from '../../shared/nodes/types';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { addNext } from './actions';
import { NodeIcon } from './NodeIcon';

/** The kind of data that a drag from the palette carries. */
export const NODE_DRAG = 'application/x-tidemark-node';

const GROUPS = [...new Set(NODE_TYPES.map((type) => type.section))];

export function Palette(): ReactNode {
  return (
    <nav className="palette" aria-label="Palette">
      <Button
        icon={Search}
        className="palette-find"
        onClick={() => void chooseNodeType().then((type) => type && addNext(type))}
      >
        Find a node <kbd>/</kbd>
      </Button>
      {GROUPS.map((group) => (
        <div key={group} role="group" aria-label={group}>
          <p className="palette-group">{group}</p>
          {NODE_TYPES.filter((type) => type.section === group).map((type) => (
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

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_()-]/g, '');

/** "keyBy", "key by" and "key_by" all find one node. */
function rank(title: string, typed: string, [purpose = '']: string[] = []): number {
  if (squeezed(title).startsWith(squeezed(typed))) return 1;
  return Number(purpose.toLowerCase().includes(typed.trim().toLowerCase())) / 2;
}

/** Lets the user type the name of a node. */
export function chooseNodeType(): Promise<NodeType | undefined> {
  return openDialog<NodeType>((close) => (
    <Dialog title="Add a node" bare width={560} className="shell-palette">
      <Command label="Add a node" filter={rank} loop>
        <Command.Input placeholder="Add a node…" />
        <Command.List>
          <Command.Empty>No node is called that.</Command.Empty>
          {NODE_TYPES.map((type) => (
            <Command.Item
              key={type.name}
              className="menu-item"
              value={type.title}
              keywords={[type.purpose]}
              onSelect={() => close(type)}
            >
              <NodeIcon type={type.name} />
              <span className="palette-title">{type.title}</span>
              <span className="faint truncate">{type.purpose}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  ));
}
