import { encode, viewOf } from '../table/text';

/** At least four bytes that are looked for often, and so several at a time. */
export class Literal {
  readonly length: number;
  /** Eight bytes to a double or, for fewer than eight, four to an integer. The last may overlap the one before. */
  private readonly words: Float64Array;

  constructor(bytes: Uint8Array) {
    const [view, { length }] = [viewOf(bytes), bytes];
    this.length = length;
    this.words =
      length < 8
        ? Float64Array.of(view.getInt32(0, true), view.getInt32(length - 4, true))
        : new Float64Array(Math.ceil(length / 8)).map((_, word) =>
            view.getFloat64(Math.min(word * 8, length - 8), true),
          );
  }

  static of(text: string): Literal {
    return new Literal(encode(text));
  }

  isAt(view: DataView, start: number): boolean {
    const { words, length } = this;
    const end = start + length;
    if (length < 8)
      return view.getInt32(start, true) === words[0] && view.getInt32(end - 4, true) === words[1];
    let word = 0;
    for (let at = start; at + 8 < end; at += 8) if (view.getFloat64(at, true) !== words[word++]) return false;
    return view.getFloat64(end - 8, true) === words[word];
  }
}
