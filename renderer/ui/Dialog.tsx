import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { createContext, useContext, type ReactNode } from 'react';
import { create } from 'zustand';
import { IconButton } from './Button';

interface Open {
  id: number;
  content: ReactNode;
  dismiss: () => void;
}

const useDialogs = create<{ open: Open[] }>(() => ({ open: [] }));
const Dismiss = createContext<() => void>(() => undefined);
let opened = 0;

/** Shows a `Dialog` above any that are open. Gives what it is closed with; undefined if the user dismisses it. */
export function openDialog<Answer = void>(
  render: (close: (answer?: Answer) => void) => ReactNode,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const id = opened++;
    const close = (answer?: Answer): void => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.id !== id) }));
      resolve(answer);
    };
    useDialogs.setState(({ open }) => ({
      open: [...open, { id, content: render(close), dismiss: () => close() }],
    }));
  });
}

export function isDialogOpen(): boolean {
  return useDialogs.getState().open.length > 0;
}

export function Dialogs(): ReactNode {
  return useDialogs((state) => state.open).map(({ id, content, dismiss }) => (
    <Dismiss key={id} value={dismiss}>
      {content}
    </Dismiss>
  ));
}

interface DialogProps {
  title: string;
  width?: number;
  /** Its buttons, the main one last. */
  footer?: ReactNode;
  /** Leaves out the title bar and the padding. */
  bare?: boolean;
  className?: string;
  children: ReactNode;
}

export function Dialog({
  title,
  width = 480,
  footer,
  bare,
  className = '',
  children,
}: DialogProps): ReactNode {
  const dismiss = useContext(Dismiss);
  return (
    <Radix.Root open onOpenChange={dismiss}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-backdrop" />
        <Radix.Content
          className={`floating dialog ${className}`}
          style={{ width }}
          aria-describedby={undefined}
        >
          {bare ? children : <div className="dialog-body">{children}</div>}
          {footer && <div className="dialog-foot">{footer}</div>}
          {/* Last for the keyboard, so that the first field gets the focus. */}
          <div className={bare ? 'visually-hidden' : 'dialog-head'} style={{ order: -1 }}>
            <Radix.Title>{title}</Radix.Title>
            {!bare && <IconButton icon={X} label="Close" onClick={dismiss} />}
          </div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
