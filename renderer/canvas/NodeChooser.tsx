import { Command, useCommandState } from 'cmdk';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { NODE_TYPES } from '../../shared/nodes/types';
import type { NodeType } from '../../shared/schema/node-type';
import { Dialog, openDialog } from '../ui/Dialog';
import type { Position } from './card-size';
import { NodeIcon } from './NodeIcon';

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_()-]/g, '');

/** "keyBy", "key by" and "key_by" all find one node. */
function rank(title: string, typed: string, [purpose = '']: string[] = []): number {
  if (squeezed(title).startsWith(squeezed(typed))) return 1;
  return Number(purpose.toLowerCase().includes(typed.trim().toLowerCase())) / 2;
}

interface Offer {
  title: string;
  types: readonly NodeType[];
}

/** What the highlighted node is for. A row of the list has no room for that. */
function Purpose({ types }: Pick<Offer, 'types'>): ReactNode {
  const highlighted = useCommandState(({ value, filtered }) => (filtered.count > 0 ? value : undefined));
  const type = types.find(({ title }) => title === highlighted);
  return type && <p className="node-purpose">{type.purpose}</p>;
}

function NodeList({ title, types, onChoose }: Offer & { onChoose: (type: NodeType) => void }): ReactNode {
  return (
    <Command className="node-list" label={title} filter={rank} loop>
      <Command.Input placeholder={`${title}…`} />
      <Command.List>
        <Command.Empty>
          {types === NODE_TYPES ? 'No node is called that.' : 'No node of that name fits here.'}
        </Command.Empty>
        {types.map((type) => (
          <Command.Item
            key={type.name}
            className="menu-item"
            value={type.title}
            keywords={[type.purpose]}
            aria-description={type.purpose}
            onSelect={() => onChoose(type)}
          >
            <NodeIcon type={type.name} />
            <span className="palette-title">{type.title}</span>
          </Command.Item>
        ))}
      </Command.List>
      <Purpose types={types} />
    </Command>
  );
}

export const ANY_NODE: Offer = { title: 'Add a node', types: NODE_TYPES };

/** Lets the user type the name of a node. */
export function chooseNodeType(): Promise<NodeType | undefined> {
  return openDialog<NodeType>((close) => (
    <Dialog title={ANY_NODE.title} bare width={560} className="shell-palette">
      <NodeList {...ANY_NODE} onChoose={close} />
    </Dialog>
  ));
}

/** The same beside a point of the window. A wire that was let go there stays drawn, from `wiredFrom`. */
export function chooseNodeTypeAt(
  at: Position,
  offer: Offer,
  wiredFrom?: Position,
): Promise<NodeType | undefined> {
  return openDialog<NodeType>((close) => (
    <Popover.Root open onOpenChange={() => close()}>
      {wiredFrom && (
        <svg className="chooser-wire" aria-hidden>
          <line x1={wiredFrom.x} y1={wiredFrom.y} x2={at.x} y2={at.y} />
          <circle cx={at.x} cy={at.y} r={3} />
        </svg>
      )}
      <Popover.Anchor style={{ position: 'fixed', left: at.x, top: at.y }} />
      <Popover.Portal>
        <Popover.Content
          className="floating shell-palette chooser"
          aria-label={offer.title}
          side={wiredFrom && wiredFrom.x > at.x ? 'left' : 'right'}
          align="start"
          alignOffset={-20}
          sideOffset={6}
          collisionPadding={8}
        >
          <NodeList {...offer} onChoose={close} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  ));
}
