import { Tabs } from 'radix-ui';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Boundary } from './Boundary';
import { entriesOf } from './panels';

const ToolbarSlot = createContext<HTMLElement | null>(null);

/** Puts a view's own controls in the bar of the tabbed panel around it, at the right. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  const slot = useContext(ToolbarSlot);
  return slot && createPortal(children, slot);
}

interface TabbedProps<Name extends string> {
  label: string;
  titles: Record<Name, string>;
  shown: Name;
  onShow: (name: Name) => void;
  /** Whether a tab must be pressed, not just reached, since showing it may ask a question. */
  manual?: boolean;
  className?: string;
  /** The shown tab's content, which fills a flex column. */
  children: ReactNode;
}

export function TabbedPanel<Name extends string>(props: TabbedProps<Name>): ReactNode {
  const { label, titles, shown, onShow, manual, className = '', children } = props;
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  return (
    <Tabs.Root
      className={`tabs ${className}`}
      activationMode={manual ? 'manual' : 'automatic'}
      value={shown}
      onValueChange={(name) => onShow(name as Name)}
    >
      <div className="tabs-bar">
        <Tabs.List className="tabs-list" aria-label={label}>
          {entriesOf(titles).map(([name, title]) => (
            <Tabs.Trigger key={name} className="tabs-tab" value={name}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <div className="tabs-toolbar" ref={setSlot} />
      </div>
      <Tabs.Content key={shown} className="tabs-content" value={shown}>
        <ToolbarSlot value={slot}>
          <Boundary>{children}</Boundary>
        </ToolbarSlot>
      </Tabs.Content>
    </Tabs.Root>
  );
}
