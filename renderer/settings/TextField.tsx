import type { ComponentProps, ReactNode } from 'react';
import { useDraft } from './use-draft';

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: string;
  isSound?: (text: string) => boolean;
  onText: (text: string) => void;
}

export function TextField({ value, isSound = () => true, onText, ...rest }: TextFieldProps): ReactNode {
  const draft = useDraft(value, isSound, onText);
  return (
    <input
      className="input"
      spellCheck={false}
      autoComplete="off"
      {...rest}
      value={draft.text}
      onChange={({ target }) => draft.type(target.value)}
      onBlur={draft.leave}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        // Text that is taken only now may be refused, so this Enter must not also close a dialog.
        if (draft.leave() || !isSound(draft.text)) event.preventDefault();
      }}
    />
  );
}
