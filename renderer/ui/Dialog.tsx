import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { createContext, useContext, useState, type KeyboardEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { until } from '../state/until';
import { Boundary } from './Boundary';
import { IconButton } from './Button';

interface Open {
  id: number;
  content: ReactNode;
  dismiss: () => void;
  edits: boolean;
}

const useDialogs = create<{ open: Open[] }>(() => ({ open: [] }));
const Dismiss = createContext<() => void>(() => undefined);
let opened = 0;

/**
 * Shows a `Dialog` above any that are open. Gives what it is closed with; undefined if the user dismisses it.
 * In one that `edits` the document as it is used, the keys for undoing and saving go on working.
 */
export function openDialog<Answer = void>(
  render: (close: (answer?: Answer) => void) => ReactNode,
  { edits = false } = {},
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const id = opened++;
    const close = (answer?: Answer): void => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.id !== id) }));
      resolve(answer);
    };
    useDialogs.setState(({ open }) => ({
      open: [...open, { id, content: render(close), dismiss: () => close(), edits }],
    }));
  });
}

export function isDialogOpen(): boolean {
  return useDialogs.getState().open.length > 0;
}

export function whenNoDialog(): Promise<void> {
  return until(useDialogs, () => !isDialogOpen());
}

export function isEditingInDialog(): boolean {
  return useDialogs.getState().open.at(-1)?.edits === true;
}

export function Dialogs(): ReactNode {
  return useDialogs((state) => state.open).map(({ id, content, dismiss }) => (
    <Dismiss key={id} value={dismiss}>
      <Boundary onFault={dismiss}>{content}</Boundary>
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

const mainButtonOf = (dialog: Element): HTMLElement | null =>
  dialog.querySelector('.dialog-foot .button-primary:enabled');

/** The first field, else the main button. Never Cancel, which Enter would then press. */
function focusFirst(event: Event): void {
  const dialog = event.target as HTMLElement;
  event.preventDefault();
  const field = dialog.querySelector<HTMLInputElement>('input:not([type=checkbox])');
  (field ?? mainButtonOf(dialog) ?? dialog).focus();
  field?.select();
}

function pressMainOnEnter(event: KeyboardEvent): void {
  const hasOwnUse = (event.target as Element).closest('button, textarea, summary, form');
  if (event.key !== 'Enter' || event.defaultPrevented || event.repeat || hasOwnUse) return;
  event.preventDefault();
  mainButtonOf(event.currentTarget)?.click();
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
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={dismiss}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-backdrop" />
        <Radix.Content
          className={`floating dialog ${className}`}
          style={{ width }}
          aria-describedby={undefined}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
          onKeyDown={pressMainOnEnter}
          // A slip of the mouse must not throw away what was filled in.
          onInteractOutside={(event) => footer && event.preventDefault()}
        >
          {bare ? children : <div className="dialog-body">{children}</div>}
          {footer && <div className="dialog-foot">{footer}</div>}
          {/* Last for the keyboard. */}
          <div className={bare ? 'visually-hidden' : 'dialog-head'} style={{ order: -1 }}>
            <Radix.Title>{title}</Radix.Title>
            {!bare && <IconButton icon={X} label="Close" onClick={dismiss} />}
          </div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
