import { Square, Volume2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { IconButton } from '../ui/Button';
import { tell } from '../ui/Toasts';

/** Reads a text with a voice of this computer. A remote voice would send it over the network. */
export function ReadAloud({ text }: { text: string }): ReactNode {
  const [speaking, setSpeaking] = useState<string>();
  const speech = globalThis.speechSynthesis as SpeechSynthesis | undefined;
  useEffect(() => {
    // Asking makes the browser load its voices.
    speech?.getVoices();
    return () => speech?.cancel();
  }, [speech, text]);

  function toggle(): void {
    const voice = speech?.getVoices().find(({ lang, localService }) => localService && lang.startsWith('en'));
    if (!speech || !voice)
      return void tell('This computer has no English voice, so the lesson cannot be read aloud.');
    speech.cancel();
    if (speaking === text) return setSpeaking(undefined);
    speech.speak(
      Object.assign(new SpeechSynthesisUtterance(text), {
        voice,
        onend: () => setSpeaking(undefined),
        onerror: () => setSpeaking(undefined),
      }),
    );
    setSpeaking(text);
  }
  return (
    <IconButton
      icon={speaking === text ? Square : Volume2}
      label={speaking === text ? 'Stop reading' : 'Read aloud'}
      onClick={toggle}
    />
  );
}
