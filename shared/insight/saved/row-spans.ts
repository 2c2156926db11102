import { ints, type Column } from '../../trace/column';

/** Where the items of one list lie in a text: each from just after one mark until the next. */
export type Marks = Column;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from(
  '"\\,[]{}',
  (character) => character.charCodeAt(0),
);

/** A sink's rows lie in the result, and in its "sinks". */
const DEPTH_OF_ROWS = 2;

function endOfText(json: string, quote: number): number {
  let at = quote + 1;
  for (let code; at < json.length && (code = json.charCodeAt(at)) !== QUOTE;)
    at += code === BACKSLASH ? 2 : 1;
  return at;
}

/**
 * Takes the long lists out of a saved result in any layout, so that it need not be parsed whole. In the outline,
 * each holds only its index in `lists`. The text is valid JSON if the outline and every item are.
 */
export function outlineOf(json: string): { outline: string; lists: Marks[] } {
  const lists: Marks[] = [];
  let marks: Marks | undefined;
  let [outline, copied, depth] = ['', 0, 0];
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfText(json, at);
    else if (code === COMMA) {
      if (depth === DEPTH_OF_ROWS + 1) marks?.push(at);
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth++ === DEPTH_OF_ROWS && code === OPEN_LIST) (marks = ints()).push(at);
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === DEPTH_OF_ROWS && marks) {
      const first = marks.at(0) + 1;
      if (marks.length > 1 || !/^[ \t\r\n]*$/.test(json.slice(first, at))) marks.push(at);
      outline += `${json.slice(copied, first)}${lists.push(marks) - 1}`;
      [copied, marks] = [at, undefined];
    }
  }
  return { outline: outline + json.slice(copied), lists };
}
