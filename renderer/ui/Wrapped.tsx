import type { ReactNode } from 'react';

/** What separates the items of a line, such as fields. A line breaks there first. */
const BETWEEN_ITEMS = /(?<= ·|,) /;
/** What stays on one line: `May 15`, `1h 5m`, `key-17`, `12:00–12:01`, and each end of a longer span. */
const UNBROKEN = /((?:[A-Z][a-z]{2} (?=\d)|\d+[dhm] (?=\d))*(?:\d\d:\d\d–\d\d:\d\d(?!:)|[^\s–]+–?)(?: ·)?)/;
/** Longer than any number or time, so it is a user's text, and may break anywhere. */
const LONG = 32;

/** Text for a narrow column. It wraps between its items if it can, and never within a number or a time. */
export function Wrapped({ text }: { text: string }): ReactNode {
  return text.split(BETWEEN_ITEMS).flatMap((item, index) => [
    index > 0 && ' ',
    <span key={index} className="wrapped-item">
      {item.split(UNBROKEN).map((piece, at) =>
        at % 2 === 0 ? (
          piece
        ) : (
          <span key={at} className={piece.length > LONG ? 'wrapped-long' : 'wrapped-word'}>
            {piece}
          </span>
        ),
      )}
    </span>,
  ]);
}
