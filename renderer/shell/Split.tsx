import { useEffect, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { z } from 'zod';
import { forApp, useRemembered, type Remembered } from '../state/remembered';

export const panelSize = (name: string): Remembered<number> => forApp(name, z.number().positive());

interface SplitProps {
  /** The panel that has a size of its own, and where it lies. Without it, the other fills the room. */
  panel: ReactNode;
  side: 'left' | 'top' | 'right';
  name: string;
  size: Remembered<number>;
  /** Its size until the user gives it one. */
  usual: number;
  least: number;
  /** The least size of `children`, which take the rest. Without them, the panel fills the room. */
  leastLeft: number;
  children: ReactNode;
}

/** Two panels and the line between them. Only a move of that line changes what is remembered. */
export function Split({ panel, side, name, size, usual, least, leastLeft, children }: SplitProps): ReactNode {
  const handle = usePanelRef();
  const [own, setOwn] = useRemembered(size);
  const wanted = own ?? usual;
  const hasBoth = !!panel && !!children;
  useEffect(() => {
    if (!hasBoth) return undefined;
    // A frame later, since the group must hear of a panel that has just come.
    const frame = requestAnimationFrame(() => handle.current?.resize(wanted));
    return () => cancelAnimationFrame(frame);
  }, [handle, hasBoth, wanted]);

  /** A double click on the line goes back to the usual size, which is then the app's again. */
  function keep(): void {
    const pixels = handle.current?.getSize().inPixels;
    setOwn(pixels !== undefined && Math.abs(pixels - usual) > 1 ? pixels : undefined);
  }

  const parts = [
    panel && (
      <Panel
        key="sized"
        id={name}
        panelRef={handle}
        defaultSize={hasBoth ? usual : undefined}
        minSize={least}
        groupResizeBehavior={hasBoth ? 'preserve-pixel-size' : undefined}
      >
        {panel}
      </Panel>
    ),
    hasBoth && <Separator key="line" className="shell-separator" aria-label={`Resize the ${name}`} />,
    children && (
      <Panel key="rest" id={`beside-${name}`} minSize={leastLeft}>
        {children}
      </Panel>
    ),
  ];
  return (
    <Group
      orientation={side === 'top' ? 'vertical' : 'horizontal'}
      onLayoutChanged={(_, { isUserInteraction }) => {
        // The panel has its new size only once it is drawn.
        if (isUserInteraction) requestAnimationFrame(keep);
      }}
    >
      {side === 'right' ? parts.toReversed() : parts}
    </Group>
  );
}
