import { capitalise, formatNumber } from './words';

/** What a part of a sentence is about. The screen colours it as it does the timeline's marks. */
export type Tone = 'strong' | 'watermark' | 'on-time' | 'late' | 'dropped';

export type Phrase = string | { text: string; tone: Tone };

/** Text with a few parts set off. It is never markup, so a user's values are safe in it. */
export type Sentence = Phrase[];

export function toned(tone: Tone, text: string): Phrase {
  return { text, tone };
}

/** say`Row ${n} was ${toned('dropped', 'dropped')}.` */
export function say(strings: TemplateStringsArray, ...parts: (Phrase | Sentence | number)[]): Sentence {
  return strings
    .flatMap((text, index) => {
      const part = parts[index] ?? [];
      return [
        text,
        ...(typeof part === 'number' ? [formatNumber(part)] : Array.isArray(part) ? part : [part]),
      ];
    })
    .filter((phrase) => phrase !== '');
}

export function capitalised([first = '', ...rest]: Sentence): Sentence {
  return [
    typeof first === 'string' ? capitalise(first) : { ...first, text: capitalise(first.text) },
    ...rest,
  ];
}

export function plainText(sentence: Sentence): string {
  return sentence.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.text)).join('');
}
