import { useRef, useState } from 'react';
import { asOneStep } from '../state/document';

interface Draft {
  text: string;
  type: (text: string) => void;
  leave: () => void;
}

/**
 * Text that is taken as it is typed whenever it is sound, so that the replay follows the keys. What is
 * unsound waits until the field is left, and is then refused where the user can see it. All of it is one Undo.
 */
export function useDraft(
  stored: string,
  isSound: (text: string) => boolean,
  take: (text: string) => void,
): Draft {
  const [draft, setDraft] = useState<string>();
  const step = useRef({});
  return {
    text: draft ?? stored,
    type(text) {
      setDraft(text);
      if (isSound(text)) asOneStep(step.current, () => take(text));
    },
    leave() {
      if (draft !== undefined && !isSound(draft)) asOneStep(step.current, () => take(draft));
      step.current = {};
      setDraft(undefined);
    },
  };
}
