import { distance } from 'fastest-levenshtein';

/** `1,234.5678`. Intl would do, but takes 20 ms to start. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return value.toLocaleString('en-US');
  return String(Number(value.toFixed(4))).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** `1 row`, `1,200 rows`. */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${formatNumber(n)} ${n === 1 ? one : many}`;
}

/** `2 of 5 rows`, `all 5 rows`, `the only row`. */
export function partOf(part: number, whole: number, noun: string): string {
  if (part < whole) return `${formatNumber(part)} of ${count(whole, noun)}`;
  return whole === 1 ? `the only ${noun}` : `all ${count(whole, noun)}`;
}

/** `a, b and c`; past `most` items, `a, b and 7 more`. */
export function list(items: readonly string[], conjunction = 'and', most = Infinity): string {
  const shown =
    items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length < 2
    ? shown.join('')
    : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export function shorten(text: string, most = 60): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

/** A user's value inside a message. */
export function quote(value: unknown): string {
  return shorten(JSON.stringify(value) ?? 'nothing');
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** ` Did you mean "card"?` when one of `names` is a slip of the finger away, else nothing. */
export function didYouMean(typed: string, names: readonly string[]): string {
  let best: string | undefined;
  let limit = Math.min(2, Math.floor(typed.length / 2));
  for (const name of names) {
    if (Math.abs(name.length - typed.length) > limit || name.length > 64) continue;
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits <= limit) [best, limit] = [name, edits - 1];
  }
  return best === undefined ? '' : ` Did you mean ${quote(best)}?`;
}
