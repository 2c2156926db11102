import { useState } from 'react';

interface Draft {
  text: string;
  type: (text: string) => void;
  leave: () => void;
}

/**
 * Text that is taken as it is typed whenever it is sound, so that the replay follows the keys. What is
 * unsound waits until the field is left, and is then refused where the user can see it.
 */
export function useDraft(
  stored: string,
  isSound: (text: string) => boolean,
  take: (text: string) => void,
): Draft {
  const [draft, setDraft] = useState<string>();
  return {
    text: draft ?? stored,
    type(text) {
      setDraft(text);
      if (isSound(text)) take(text);
    },
    leave() {
      if (draft !== undefined && !isSound(draft)) take(draft);
      setDraft(undefined);
    },
  };
}
