import { useRef, useState } from 'react';
import { asOneStep, asTyped } from '../state/document';

interface Draft {
  text: string;
  type: (text: string) => void;
  /** Gives whether the text was taken only now. */
  leave: () => boolean;
}

/**
 * Text that is taken as it is typed whenever it is sound, so that the replay follows the keys. What is
 * unsound waits until the field is left, and is then refused where the user can see it. So does what the
 * document's script cannot hold. All of it is one Undo.
 */
export function useDraft(
  stored: string,
  isSound: (text: string) => boolean,
  take: (text: string) => void,
): Draft {
  const [draft, setDraft] = useState<string>();
  const step = useRef({});
  const isTaken = useRef(false);
  const offer = (text: string, finished: boolean): boolean =>
    asTyped(finished, () => asOneStep(step.current, () => take(text)));
  return {
    text: draft ?? stored,
    type(text) {
      setDraft(text);
      isTaken.current = isSound(text) && offer(text, false);
    },
    leave() {
      const waited = draft !== undefined && !isTaken.current;
      if (waited) offer(draft, true);
      step.current = {};
      setDraft(undefined);
      return waited;
    },
  };
}
