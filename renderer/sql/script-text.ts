const BLANK = String.raw`\s|(?:--|//)[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/`;
const FIRST_WORDS = 'CREATE SET RESET INSERT SELECT WITH EXECUTE BEGIN USE DROP ADD LOAD'.split(' ');
const OPENING = new RegExp(String.raw`^(?:${BLANK})*(?:${FIRST_WORDS.join('|')})\s`, 'i');

/** Whether pasted text starts as a script does. */
export function isScript(text: string): boolean {
  return OPENING.test(text);
}

export function isScriptFile({ name }: { name: string }): boolean {
  return /\.sql$/i.test(name);
}

/** The editor counts a line break as one character, so its offsets are those of this text. */
export function asEdited(script: string): string {
  return script.replace(/\r\n?/g, '\n');
}

/** The one stretch of `before` that must be replaced to give `after`. */
export function changeBetween(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}
